package dev.freshet.ingest.upstream;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;

/** A change stream cannot go on from where it was without losing changes, so no mirror that it fed can be trusted. */
public final class StreamGap extends RuntimeException {
    private static final long serialVersionUID = 1;

    public StreamGap(String why) {
        super("the change stream has a gap: " + why);
    }

    public FreshetException reason() {
        return new FreshetException(ErrorCode.UPSTREAM_CHANGED, String.valueOf(getMessage()));
    }
}
