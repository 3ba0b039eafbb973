package dev.freshet.model.command;

import org.jspecify.annotations.Nullable;

/** An item of a new subsource's select list: an expression over the upstream table's columns, or a star. */
public record ColumnExport(SqlText value, @Nullable String alias) {
    public static final ColumnExport STAR = new ColumnExport(SqlText.of("*"), null);
}
