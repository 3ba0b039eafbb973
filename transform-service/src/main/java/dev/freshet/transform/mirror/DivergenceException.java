package dev.freshet.transform.mirror;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.vector.Batch;
import dev.freshet.model.catalog.Mirror;
import org.jspecify.annotations.Nullable;

/** An operation that cannot have followed the rows of its mirror, which therefore no longer equals its table. */
public final class DivergenceException extends RuntimeException {
    private final long mirrorId;

    DivergenceException(Mirror mirror, String change, Batch rows, int row) {
        super(describe(mirror, change, UpstreamKeys.describe(mirror, rows, row)), null, false, false);
        mirrorId = mirror.id();
    }

    public long mirrorId() {
        return mirrorId;
    }

    /** Why the mirror is stale. */
    public FreshetException explain() {
        return new FreshetException(ErrorCode.UPSTREAM_CHANGED, String.valueOf(getMessage()));
    }

    private static String describe(Mirror mirror, String change, @Nullable String key) {
        return "upstream table \"" + mirror.table().qualifiedName() + "\" no longer matches its copy: it " + change
                + (key == null ? "" : " (upstream key " + key + ")");
    }
}
