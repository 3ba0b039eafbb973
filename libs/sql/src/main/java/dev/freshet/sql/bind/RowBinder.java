package dev.freshet.sql.bind;

import dev.freshet.columns.type.Field;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.sql.syntax.FromItem;
import dev.freshet.sql.syntax.Term;
import java.util.List;

/** Binds terms whose values depend on one row alone, so that the same row always gives the same value. */
public final class RowBinder {
    private static final String PLACE = "a subsource";

    private final TermBinder terms;

    /** For rows of these columns, which a term may qualify by {@code tableName}. */
    public RowBinder(String tableName, List<Field> columns) {
        Table table = Table.unkeyed(0, new QualifiedName(QualifiedName.DEFAULT_SCHEMA, tableName), columns);
        Context context = new Context(Names.of(Catalog.EMPTY, id -> 0, List.of(table)), new Lookahead(), false);
        // Casts find the upstream's enums among the columns of the tables that have been named.
        context.table(new FromItem.Named(List.of(tableName), 0));
        Scope scope = Scope.of(new Scope.Range(tableName, Scope.entries(columns), Scope.Shape.ROW));
        terms = new TermBinder(Environment.of(context), scope, Clause.perRow(PLACE));
    }

    public Expression value(Term term) {
        return timeless(terms.value(term), term);
    }

    public Expression condition(Term term) {
        return timeless(terms.condition(term, "WHERE"), term);
    }

    /** What a select list calls a term that has no alias. */
    public String nameOf(Term term) {
        return new OutputNames(terms.context()).of(term);
    }

    private static Expression timeless(Expression bound, Term term) {
        if (Expressions.anyMatch(bound, Expression.Now.class::isInstance)) {
            throw Problems.unsupported(term.position(), "in " + PLACE + ", the current time")
                    .withHint("A materialized view over it can filter by now().");
        }
        return bound;
    }
}
