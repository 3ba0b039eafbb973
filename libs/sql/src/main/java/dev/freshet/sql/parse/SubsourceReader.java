package dev.freshet.sql.parse;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.command.ColumnExport;
import dev.freshet.model.command.Command;
import dev.freshet.model.command.IfTaken;
import dev.freshet.sql.syntax.FromItem;
import dev.freshet.sql.syntax.Query;
import dev.freshet.sql.syntax.Select;
import dev.freshet.sql.syntax.Term;
import java.util.List;
import java.util.Objects;

/** Reads a subsource's definition from its query, which may only pick, cast and rename one table's columns. */
final class SubsourceReader {
    private static final String FORM =
            "The form is CREATE SUBSOURCE name AS SELECT column[::type] [AS name], ... FROM source.schema.table.";

    private SubsourceReader() {}

    static Command read(QualifiedName name, Query whole, IfTaken ifTaken) {
        if (!whole.with().isEmpty() || !(whole.body() instanceof Select query)) {
            throw unsupported("WITH, VALUES or a set operation", whole.position());
        }
        if (query.where() != null) {
            throw unsupported("WHERE", query.where().position());
        }
        if (query.distinct()
                || !query.distinctOn().isEmpty()
                || query.grouping().written()
                || !query.windows().isEmpty()
                || !whole.ordering().equals(Query.Ordering.NONE)) {
            throw unsupported("DISTINCT, GROUP BY, WINDOW, ORDER BY or LIMIT", whole.position());
        }
        if (query.items().isEmpty()
                || query.from().size() != 1
                || !(query.from().get(0) instanceof FromItem.Named from)
                || from.name().size() != 3) {
            int position = query.from().isEmpty()
                    ? whole.position()
                    : query.from().get(0).position();
            throw Refusals.invalid("a subsource selects columns from one source.schema.table", position)
                    .withHint(FORM);
        }
        boolean everyColumn = query.items().size() == 1
                && query.items().get(0).term() instanceof Term.Star star
                && star.qualifier().isEmpty();
        return new Command.CreateSubsource(
                name,
                from.name().get(0),
                new QualifiedName(from.name().get(1), from.name().get(2)),
                everyColumn
                        ? List.of()
                        : query.items().stream().map(SubsourceReader::column).toList(),
                ifTaken);
    }

    private static ColumnExport column(Select.Item item) {
        Term term = item.term();
        Type type = null;
        if (term instanceof Term.Cast cast) {
            term = cast.operand();
            type = cast.type();
        }
        if (term instanceof Term.ColumnName column && column.qualifier().isEmpty()) {
            return new ColumnExport(column.name(), type, Objects.requireNonNullElse(item.alias(), column.name()));
        }
        throw unsupported("an expression other than a column with at most one cast", term.position());
    }

    private static FreshetException unsupported(String what, int position) {
        return Refusals.unsupported("in a subsource, " + what, position)
                .withHint(FORM + " A materialized view over it can do the rest.");
    }
}
