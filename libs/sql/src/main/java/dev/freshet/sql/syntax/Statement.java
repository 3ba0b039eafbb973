package dev.freshet.sql.syntax;

import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.command.Command;
import dev.freshet.model.command.ObjectName;
import org.jspecify.annotations.Nullable;

/** One statement of a request. */
public sealed interface Statement
        permits Query,
                Statement.Explain,
                Statement.ExplainSubsource,
                Statement.Change,
                Statement.ShowCreate,
                Statement.ShowCreateAll,
                Statement.Verify {
    int position();

    /** A change to the catalog. */
    record Change(Command command, int position) implements Statement {}

    /** Shows how a query, or else a view, is run. */
    record Explain(@Nullable Query query, @Nullable QualifiedName view, boolean analyze, int position)
            implements Statement {}

    /** Shows the steps that compute a subsource, and who shares them. */
    record ExplainSubsource(QualifiedName subsource, int position) implements Statement {}

    record ShowCreate(ObjectName object, int position) implements Statement {}

    record ShowCreateAll(int position) implements Statement {}

    /** Compares a subsource with its upstream table. */
    record Verify(QualifiedName subsource, int position) implements Statement {}
}
