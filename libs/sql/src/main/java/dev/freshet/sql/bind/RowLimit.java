package dev.freshet.sql.bind;

import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expression.ColumnRef;
import dev.freshet.dataflow.plan.Frame;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.plan.WindowCall;
import dev.freshet.sql.syntax.Query;
import dev.freshet.sql.syntax.Term;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A query's LIMIT, OFFSET and WITH TIES. */
final class RowLimit {
    private final @Nullable Expression count;
    private final @Nullable Expression offset;
    private final boolean withTies;

    RowLimit(Query.Ordering ordering, Environment environment) {
        count = rowCount(ordering.limit(), "LIMIT", environment);
        offset = rowCount(ordering.offset(), "OFFSET", environment);
        withTies = ordering.withTies();
    }

    /** Whether a read can apply it as it gives out its sorted rows. */
    boolean cutsAnswer() {
        return !withTies && (count == null || Formulas.isFixed(count)) && (offset == null || Formulas.isFixed(offset));
    }

    Plan cut(Plan sorted) {
        return count == null && offset == null ? sorted : new Plan.Limit(sorted, count, offset);
    }

    /** The rows that it keeps, in a form that can be maintained. */
    Output keep(Output rows) {
        if (isComputed(count) || isComputed(offset)) {
            return rows.withPlan(numbered(rows));
        }
        long most = number(count, Long.MAX_VALUE);
        long skipped = number(offset, 0);
        return most == Long.MAX_VALUE && skipped == 0
                ? rows
                : rows.withPlan(new Plan.TopK(rows.plan(), List.of(), rows.order(), skipped, most, withTies));
    }

    /** Numbers the rows, for bounds that are not known until the query runs. */
    private Plan numbered(Output rows) {
        List<Expression> columns = Projection.columns(rows.plan().types());
        List<WindowCall> calls = Stream.of(WindowCall.Function.ROW_NUMBER, WindowCall.Function.RANK)
                .limit(withTies ? 2 : 1)
                .<WindowCall>map(function -> new WindowCall.Positional(function, List.of(), 0, Frame.DEFAULT))
                .toList();
        Plan numbered = new Plan.Window(rows.plan(), List.of(), rows.order(), calls);
        Expression skipped = orElse(offset, 0);
        Expression place = Formulas.operator("-", Projection.lastColumn(numbered), skipped);
        Expression kept = new Expression.And(List.of(
                Formulas.operator(">", new ColumnRef(columns.size(), Type.BIGINT), skipped),
                Formulas.operator("<=", place, orElse(count, Long.MAX_VALUE))));
        return new Plan.Project(new Plan.Filter(numbered, kept), columns);
    }

    private static Expression orElse(@Nullable Expression bound, long otherwise) {
        Expression fallback = new Expression.Literal(Type.BIGINT, Long.toString(otherwise));
        return bound == null ? fallback : new Expression.Coalesce(List.of(bound, fallback), Type.BIGINT);
    }

    private static boolean isComputed(@Nullable Expression bound) {
        return bound != null && !(bound instanceof Expression.Literal);
    }

    private static long number(@Nullable Expression bound, long otherwise) {
        return bound instanceof Expression.Literal literal && literal.text() != null
                ? Long.parseLong(literal.text())
                : otherwise;
    }

    private static @Nullable Expression rowCount(@Nullable Term term, String clause, Environment environment) {
        if (term == null) {
            return null;
        }
        Expression value =
                new TermBinder(environment, Scope.EMPTY, Clause.perRow(clause)).folded(term, Type.BIGINT, clause);
        if (number(value, 0) < 0) {
            throw Problems.invalid(term.position(), clause + " must not be negative");
        }
        return value;
    }
}
