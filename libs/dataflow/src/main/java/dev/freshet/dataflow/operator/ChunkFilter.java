package dev.freshet.dataflow.operator;

import dev.freshet.columns.order.ValueOrder;
import dev.freshet.columns.sort.Chunk;
import dev.freshet.columns.sort.Extent;
import dev.freshet.columns.vector.Column;
import dev.freshet.dataflow.expression.ComparisonSymbols;
import dev.freshet.dataflow.expression.Constants;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.function.Types;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.trace.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Tells from their extents which chunks may have a row that passes a chain's filters.
 *
 * <p>A chunk that is left out may hold what cancels a row of another. Such a row fails the same filter, which drops it
 * without an error.
 */
final class ChunkFilter {
    static final Predicate<Chunk> ALL = chunk -> true;

    private static final Predicate<Chunk> NONE = ALL.negate();
    /** A longer list would cost more to try than it is likely to save. */
    private static final int MAX_LISTED_VALUES = 256;

    /** The stages below the filter. */
    private final Chain below;

    private ChunkFilter(Chain below) {
        this.below = below;
    }

    static Predicate<Chunk> of(Chain chain, UnaryOperator<Expression> bind) {
        List<Predicate<Chunk>> tests = new ArrayList<>();
        for (int stage = 0; stage < chain.stages().size(); stage++) {
            Chain below = new Chain(chain.source(), chain.stages().subList(0, stage));
            if (chain.stages().get(stage) instanceof Plan.Filter filter && !below.mayFail()) {
                // To skip on a condition that can fail would change which errors a read meets.
                Expressions.conjuncts(Constants.fold(bind.apply(filter.condition()))).stream()
                        .filter(part ->
                                !new Chain(filter.input(), List.of(new Plan.Filter(filter.input(), part))).mayFail())
                        .map(new ChunkFilter(below)::test)
                        .forEach(tests::add);
            }
        }
        return allOf(tests);
    }

    private Predicate<Chunk> test(Expression written) {
        Expression condition = Expressions.asFilter(written);
        if (condition instanceof Expression.Literal) {
            return condition.equals(Expression.TRUE) ? ALL : NONE;
        } else if (condition instanceof Expression.And and) {
            return allOf(and.operands().stream().map(this::test).toList());
        } else if (condition instanceof Expression.Or or) {
            return anyOf(or.operands().stream().map(this::test).toList());
        } else if (condition instanceof Expression.IsNull test) {
            return extent(test.operand(), Extent::hasNull);
        } else if (condition instanceof Expression.Not not && not.operand() instanceof Expression.IsNull test) {
            return extent(test.operand(), Extent::hasValue);
        } else if (condition instanceof Expression.In list && list.candidates().size() <= MAX_LISTED_VALUES) {
            return anyOf(list.candidates().stream()
                    .map(value -> compare(list.operand(), "=", value))
                    .toList());
        } else if (condition instanceof Expression.Call call && ComparisonSymbols.contains(call.name())) {
            Expression left = call.arguments().get(0);
            Expression right = call.arguments().get(1);
            return left instanceof Expression.Literal
                    ? compare(right, ComparisonSymbols.mirrored(call.name()), left)
                    : compare(left, call.name(), right);
        }
        return ALL;
    }

    private Predicate<Chunk> compare(Expression operand, String symbol, Expression constant) {
        if (!(constant instanceof Expression.Literal literal)) {
            return ALL;
        }
        if (literal.text() == null) {
            return NONE;
        }
        Column value = Constants.evaluate(literal);
        ValueOrder order = ValueOrder.of(operand.type().unconstrained());
        return extent(operand, extent -> {
            if (!extent.hasValue()) {
                return false;
            }
            int least = order.compare(extent.bounds(), Extent.LEAST, value, 0);
            int greatest = order.compare(extent.bounds(), Extent.GREATEST, value, 0);
            return switch (symbol) {
                case "<" -> least < 0;
                case "<=" -> least <= 0;
                case ">" -> greatest > 0;
                case ">=" -> greatest >= 0;
                case "=" -> least <= 0 && greatest >= 0;
                default -> least != 0 || greatest != 0;
            };
        });
    }

    private Predicate<Chunk> extent(Expression operand, Predicate<Extent> test) {
        int column = Expressions.withoutRelabeling(operand) instanceof Expression.ColumnRef reference
                ? below.sourceColumn(reference.index())
                : Chain.COMPUTED;
        if (column == Chain.COMPUTED || !Types.isOrdered(operand.type())) {
            return ALL;
        }
        ValueOrder order = ValueOrder.of(below.source().types().get(column));
        return chunk -> test.test(chunk.extent(column, order));
    }

    private static Predicate<Chunk> allOf(List<Predicate<Chunk>> tests) {
        return tests.stream().allMatch(ALL::equals)
                ? ALL
                : chunk -> tests.stream().allMatch(test -> test.test(chunk));
    }

    private static Predicate<Chunk> anyOf(List<Predicate<Chunk>> tests) {
        return tests.contains(ALL) ? ALL : chunk -> tests.stream().anyMatch(test -> test.test(chunk));
    }

    static Trace apply(Predicate<Chunk> filter, Trace rows) {
        return filter.equals(ALL) ? rows : rows.retain(filter);
    }
}
