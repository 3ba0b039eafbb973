package dev.freshet.sql.bind;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Typing;
import dev.freshet.dataflow.plan.AggregateFunction;
import dev.freshet.dataflow.plan.Frame;
import dev.freshet.dataflow.plan.WindowCall.Function;
import dev.freshet.sql.syntax.Term;
import dev.freshet.sql.syntax.Window;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds one call with OVER. */
final class WindowBinder {
    /** Those that take no notice of peers, so that an order among them changes only what is left open. */
    private static final Set<Function> BY_PLACE =
            EnumSet.of(Function.ROW_NUMBER, Function.NTILE, Function.LAG, Function.LEAD);

    private final Term.Call call;
    private final Deferred deferred;
    private final TermBinder terms;
    private final List<Expression> partition = new ArrayList<>();
    private final List<Sorted> order;
    private final Frame frame;

    WindowBinder(Term.Call call, Window written, TermBinder around) {
        this.call = call;
        this.deferred = around.clause().require(Clause.Feature.WINDOWS, call.position());
        this.terms = around.in(Clause.perGroup("a window or its function's arguments", deferred));
        Window window = deferred.windows().resolve(written);
        for (Term key : window.partition()) {
            Expression value = terms.value(key);
            Problems.requireOrdered(value.type(), "PARTITION BY", key.position());
            partition.add(value);
        }
        this.order = terms.order(window.order());
        this.frame = window.frame() == null ? Frame.DEFAULT : new FrameBinder(window.frame(), order, terms).bind();
    }

    static Optional<Function> function(String name) {
        return Stream.of(Function.values())
                .filter(function -> function.name().toLowerCase(Locale.ROOT).equals(name))
                .findAny();
    }

    Expression bind() {
        Term.Modifiers modifiers = call.modifiers();
        if (modifiers.distinct() || !modifiers.order().isEmpty()) {
            throw Problems.unsupported(call.position(), "DISTINCT, ORDER BY or WITHIN GROUP in a window function");
        }
        if (AggregateFunction.named(call.name()).isPresent()) {
            WindowUse.Over over =
                    new WindowUse.Over(partition, order, order.isEmpty() && frame.unit() == Frame.Unit.ROWS);
            return deferred.add(
                    new WindowUse.Aggregated(AggregateUse.bind(call, terms, terms), over, frame), call.position());
        }
        Function function = function(call.name())
                .orElseThrow(() -> Problems.invalid(
                        call.position(),
                        "OVER specified, but " + call.name() + " is not a window function nor an aggregate function"));
        if (modifiers.filter() != null) {
            throw Problems.unsupported(call.position(), "FILTER in a window function that is not an aggregate");
        }
        return switch (function) {
            case ROW_NUMBER, RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST -> positional(function, values(0, 0), 0L);
            case FIRST_VALUE, LAST_VALUE -> positional(function, values(1, 1), 0L);
            case NTILE -> positional(function, values(0, 1), positive(0));
            case NTH_VALUE -> positional(function, values(1, 2), positive(1));
            case LAG, LEAD -> neighbour(function);
        };
    }

    private Expression neighbour(Function function) {
        List<Term> arguments = call.arguments();
        checkCount(1, 3);
        List<Expression> values = List.of(terms.value(arguments.get(0)));
        if (arguments.size() == 3) {
            values = ((Expression.Coalesce)
                            Typing.coalesce(terms.operands(List.of(arguments.get(0), arguments.get(2)))))
                    .operands();
        }
        Long offset = arguments.size() == 1 ? Long.valueOf(1) : number(1);
        if (offset != null && offset < 0) {
            return positional(function == Function.LAG ? Function.LEAD : Function.LAG, values, -offset);
        }
        return positional(function, values, offset);
    }

    /** With NULL for its number, a function is NULL. */
    private Expression positional(Function function, List<Expression> values, @Nullable Long number) {
        WindowUse.Over over = new WindowUse.Over(partition, order, order.isEmpty() && BY_PLACE.contains(function));
        WindowUse use = new WindowUse.Positional(function, values, number == null ? 0 : number, over, frame);
        return number == null ? new Expression.Literal(use.type(), null) : deferred.add(use, call.position());
    }

    /** The first arguments of a function that takes {@code count} in all. */
    private List<Expression> values(int first, int count) {
        checkCount(count, count);
        return call.arguments().stream().limit(first).map(terms::value).toList();
    }

    private void checkCount(int least, int most) {
        if (call.arguments().size() < least || call.arguments().size() > most) {
            throw Problems.at(
                    call.position(),
                    ErrorCode.TYPE_MISMATCH,
                    "function " + call.name() + " does not take "
                            + call.arguments().size() + " arguments");
        }
    }

    private @Nullable Long positive(int argument) {
        Long number = number(argument);
        if (number != null && number < 1) {
            throw Problems.invalid(
                    call.arguments().get(argument).position(),
                    "argument of " + call.name() + " must be greater than zero");
        }
        return number;
    }

    private @Nullable Long number(int argument) {
        String text = terms.constant(call.arguments().get(argument), Type.INTEGER, call.name())
                .text();
        return text == null ? null : Long.valueOf(text);
    }
}
