package dev.freshet.sql.bind;

import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expression.Subquery.Use;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.dataflow.expression.Typing;
import dev.freshet.dataflow.plan.Aggregate;
import dev.freshet.dataflow.plan.AggregateFunction;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.syntax.Query;
import dev.freshet.sql.syntax.Term;
import java.util.List;

/** Binds one query within an expression. */
final class SubqueryBinder {
    private final TermBinder terms;
    private final int position;
    private final Closure closure;
    private final Output rows;

    SubqueryBinder(TermBinder terms, Query query, int position) {
        this.terms = terms;
        this.position = position;
        terms.context().countOperator(position);
        Environment inside = terms.environment().enclosed().seeing(terms).outsideRecursion("a subquery");
        this.closure = inside.closure();
        this.rows = terms.context().depth().subquery(() -> QueryBinder.bind(query, inside), position);
    }

    Expression scalar(Term.Subquery term) {
        terms.context().name(term, onlyField().name());
        return subquery(Use.SCALAR, rows.shown());
    }

    Expression exists() {
        return subquery(Use.EXISTS, new Plan.Project(rows.plan(), List.of()));
    }

    Expression array() {
        Type element = onlyField().type();
        Plan gathered = new Plan.Reduce(
                rows.plan(),
                List.of(),
                List.of(new Aggregate(
                        AggregateFunction.ARRAY_AGG, List.of(0), false, Aggregate.NO_FILTER, rows.order())));
        Type type = element.kind() == Kind.ARRAY ? element : Type.arrayOf(element);
        Expression array = Typing.coalesce(List.of(Operand.of(Projection.lastColumn(gathered)), Operand.literal("{}")));
        return subquery(Use.SCALAR, new Plan.Project(gathered, List.of(Typing.cast(Operand.of(array), type))));
    }

    /** ALL holds unless the comparison fails for some row. */
    Expression quantified(Term.QuantifiedQuery term) {
        Expression test = compare(term.symbol(), term.operand());
        Expression any =
                subquery(Use.ANY, new Plan.Project(rows.plan(), List.of(term.all() ? new Expression.Not(test) : test)));
        return term.all() ? new Expression.Not(any) : any;
    }

    /** Compares a row with the query's only one. */
    Expression comparedWith(String symbol, Term.Row row) {
        return subquery(Use.SCALAR, new Plan.Project(rows.plan(), List.of(compare(symbol, row))));
    }

    private Expression compare(String symbol, Term outer) {
        List<Operand> left = terms.operands(RowComparisons.fields(outer)).stream()
                .map(field -> field.type().isEmpty() ? field : Operand.of(closure.capture(Typing.settle(field))))
                .toList();
        if (left.size() != rows.fields().size()) {
            throw Problems.invalid(
                    position, "subquery has too " + (left.size() < rows.fields().size() ? "many" : "few") + " columns");
        }
        return RowComparisons.compare(
                symbol, left, rows.columns().stream().map(Operand::of).toList(), position);
    }

    private Field onlyField() {
        if (rows.fields().size() != 1) {
            throw Problems.invalid(position, "subquery must return only one column");
        }
        return rows.fields().get(0);
    }

    private Expression subquery(Use use, Plan plan) {
        return new Expression.Subquery(
                use, terms.context().hasIds() ? BindingIds.canonical(plan) : plan, closure.arguments());
    }
}
