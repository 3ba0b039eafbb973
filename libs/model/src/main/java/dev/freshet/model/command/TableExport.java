package dev.freshet.model.command;

import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.upstream.UpstreamTable;
import org.jspecify.annotations.Nullable;

/**
 * An upstream table that a new source follows.
 *
 * @param table as it was written, with {@link UpstreamTable#NO_SCHEMA} if it had no schema
 * @param subsource the name that it gets, with {@code AS} and {@code INTO} already applied
 */
public record TableExport(QualifiedName table, QualifiedName subsource) {
    /**
     * A table under its own name.
     *
     * @param into absent for the schema that the table was written with, or else the default one
     */
    public static TableExport of(QualifiedName table, @Nullable String into) {
        String own = table.schema().equals(UpstreamTable.NO_SCHEMA) ? QualifiedName.DEFAULT_SCHEMA : table.schema();
        return new TableExport(table, new QualifiedName(into == null ? own : into, table.name()));
    }
}
