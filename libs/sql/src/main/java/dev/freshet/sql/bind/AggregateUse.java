package dev.freshet.sql.bind;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expression.ColumnRef;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.dataflow.plan.Aggregate;
import dev.freshet.dataflow.plan.AggregateCall;
import dev.freshet.dataflow.plan.AggregateFunction;
import dev.freshet.sql.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An aggregate of expressions. */
record AggregateUse(
        AggregateCall call, boolean distinct, @Nullable Expression filter, List<Sorted> order) implements Deferred.Use {
    /** Binds a call whose operands are bound by {@code rows}, and any direct arguments by {@code groups}. */
    static AggregateUse bind(Term.Call call, TermBinder rows, TermBinder groups) {
        Term.Modifiers modifiers = call.modifiers();
        checkForm(call);
        List<Sorted> order = rows.order(modifiers.order());
        List<Operand> operands = new ArrayList<>();
        if (modifiers.withinGroup()) {
            order.forEach(key -> operands.add(Operand.of(key.value())));
            operands.addAll(groups.operands(call.arguments()));
        } else {
            operands.addAll(new RowValues(rows).arguments(call));
        }
        AggregateCall resolved = AggregateCall.resolve(call.name(), operands);
        List<Expression> arguments = resolved.arguments();
        if (modifiers.withinGroup()) {
            order = List.of(order.get(0).map(value -> arguments.get(0)));
        } else if (modifiers.distinct()) {
            arguments.forEach(argument -> Problems.requireOrdered(argument.type(), "DISTINCT", call.position()));
            order = order.stream()
                    .map(key -> key.map(value -> argumentFor(value, arguments, call)))
                    .toList();
        }
        Term filter = modifiers.filter();
        return new AggregateUse(
                resolved, modifiers.distinct(), filter == null ? null : rows.condition(filter, "FILTER"), order);
    }

    private static void checkForm(Term.Call call) {
        AggregateFunction function = AggregateFunction.named(call.name()).orElseThrow();
        Term.Modifiers modifiers = call.modifiers();
        if (function.isOrderedSet() != modifiers.withinGroup()) {
            throw Problems.invalid(
                    call.position(),
                    function.isOrderedSet()
                            ? "WITHIN GROUP is required for ordered-set aggregate " + call.name()
                            : call.name() + " is not an ordered-set aggregate, so it cannot have WITHIN GROUP");
        }
        if (modifiers.withinGroup() && modifiers.order().size() > 1) {
            throw Problems.at(call.position(), ErrorCode.TYPE_MISMATCH, call.name() + " sorts by exactly one value");
        }
        if (function == AggregateFunction.COUNT && call.arguments().isEmpty() && !modifiers.star()) {
            throw Problems.invalid(call.position(), "count(*) must be used to call a parameterless aggregate function");
        }
    }

    private static Expression argumentFor(Expression key, List<Expression> arguments, Term.Call call) {
        return arguments.stream()
                .filter(argument -> argument.equals(key)
                        || (argument instanceof Expression.Cast cast
                                && cast.operand().equals(key)))
                .findFirst()
                .orElseThrow(() -> Problems.invalid(
                        call.position(),
                        "in an aggregate with DISTINCT, ORDER BY expressions must appear in argument list"));
    }

    @Override
    public Type type() {
        return call.type();
    }

    @Override
    public Clause.Feature feature() {
        return Clause.Feature.AGGREGATES;
    }

    @Override
    public List<Expression> perGroup() {
        return call.function().isOrderedSet()
                ? call.arguments().subList(1, call.arguments().size())
                : List.of();
    }

    /** Whether it reads only the rows of a query further out, and so is that query's aggregate. */
    boolean belongsFurtherOut() {
        List<Expression> operands = new ArrayList<>(call.arguments());
        order.forEach(key -> operands.add(key.value()));
        if (filter != null) {
            operands.add(filter);
        }
        return operands.stream()
                        .allMatch(operand -> Expressions.columns(operand).isEmpty())
                && operands.stream()
                        .anyMatch(operand -> Expressions.anyMatch(operand, Expression.Captured.class::isInstance));
    }

    /** Takes the rows in their input's order, if the order matters and none was written. */
    AggregateUse orElseInOrder(List<Sorted> inputOrder) {
        return order.isEmpty() && !distinct && call.function().isOrderSensitive()
                ? new AggregateUse(call, false, filter, inputOrder)
                : this;
    }

    /** With a filter, if only one that every real row passes. */
    AggregateUse filtered() {
        return filter == null ? new AggregateUse(call, distinct, Expression.TRUE, order) : this;
    }

    /** The aggregate, of columns that it adds to {@code input}. */
    Aggregate over(Projection input) {
        return new Aggregate(
                call.function(),
                input.addAll(call.arguments().stream().map(this::guarded).toList()),
                distinct,
                filter == null ? Aggregate.NO_FILTER : input.add(filter),
                input.addOrder(order.stream().map(key -> key.map(this::guarded)).toList()));
    }

    /** A row that the filter leaves out must raise no error. */
    private Expression guarded(Expression value) {
        return filter == null || value instanceof ColumnRef || value instanceof Expression.Literal
                ? value
                : Formulas.onlyIf(filter, value);
    }
}
