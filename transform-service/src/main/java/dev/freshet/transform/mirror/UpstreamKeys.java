package dev.freshet.transform.mirror;

import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.store.source.Operations;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Names an upstream row in an error. */
public final class UpstreamKeys {
    private UpstreamKeys() {}

    /**
     * The key of a mirror's row, as {@code 7} or {@code (7, eu)}, or null if the table has none. It holds no column's
     * name: a stored error must cancel against the one computed when its row goes, also after a rename.
     */
    public static @Nullable String describe(Mirror mirror, Batch rows, int row) {
        List<String> values = new ArrayList<>();
        for (int column : mirror.table().key()) {
            BytesColumn texts = (BytesColumn) rows.column(column);
            values.add(texts.isNull(row) ? "NULL" : Operations.copyText(texts, row));
        }
        return switch (values.size()) {
            case 0 -> null;
            case 1 -> values.get(0);
            default -> "(" + String.join(", ", values) + ")";
        };
    }
}
