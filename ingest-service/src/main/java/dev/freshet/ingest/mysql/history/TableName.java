package dev.freshet.ingest.mysql.history;

import java.util.Locale;

/** A table and its database. */
public record TableName(String schema, String name) {
    /** The name as the binlog's rows have it, on a server that does or does not keep the case of names. */
    public TableName folded(boolean folds) {
        return folds ? new TableName(schema.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT)) : this;
    }

    @Override
    public String toString() {
        return schema + "." + name;
    }
}
