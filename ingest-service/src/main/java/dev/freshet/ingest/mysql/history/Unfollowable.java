package dev.freshet.ingest.mysql.history;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.ingest.mysql.table.MysqlTable;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What has happened to a table cannot be told to its mirror as changes of rows. */
public final class Unfollowable extends RuntimeException {
    private static final long serialVersionUID = 1;

    private transient @Nullable Layout left;

    public Unfollowable(String how) {
        super(how);
    }

    /** The table's names afterwards, if they are known. Its columns may be out of order. */
    public Optional<Layout> left() {
        return Optional.ofNullable(left);
    }

    public FreshetException of(TableName table) {
        return MysqlTable.changed(table.toString(), String.valueOf(getMessage()));
    }

    Unfollowable leaving(Layout layout) {
        left = layout;
        return this;
    }
}
