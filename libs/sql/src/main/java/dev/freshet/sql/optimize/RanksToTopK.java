package dev.freshet.sql.optimize;

import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.plan.WindowCall;
import dev.freshet.sql.algebra.Comparison;
import dev.freshet.sql.algebra.Conditions;
import dev.freshet.sql.algebra.Plans;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * Turns {@code row_number() <= k} and {@code rank() <= k} into a top-k. The window stays above it, where it numbers only
 * the rows that are kept, and is pruned if nothing shows the number.
 */
final class RanksToTopK {
    /** These depend only on the rows before, so they are the same among the first rows as among all. */
    private static final Set<WindowCall.Function> RANKS =
            EnumSet.of(WindowCall.Function.ROW_NUMBER, WindowCall.Function.RANK, WindowCall.Function.DENSE_RANK);

    private RanksToTopK() {}

    static Plan rewrite(Plan root) {
        return Plans.rewrite(
                root,
                plan -> plan instanceof Plan.Filter filter
                                && filter.input() instanceof Plan.Window window
                                && window.calls().stream()
                                        .allMatch(call -> call instanceof WindowCall.Positional rank
                                                && RANKS.contains(rank.function()))
                        ? limit(window, Expressions.conjuncts(filter.condition()))
                        : plan);
    }

    private static Plan limit(Plan.Window window, List<Expression> conditions) {
        int width = Plans.width(window.input());
        for (Expression condition : conditions) {
            Comparison bound = Comparison.of(condition)
                    .filter(comparison -> comparison.leftColumn() >= width)
                    .orElse(null);
            long count = bound == null ? 0 : highestPassing(bound);
            if (bound == null || count < 1) {
                continue;
            }
            WindowCall.Function rank =
                    ((WindowCall.Positional) window.calls().get(bound.leftColumn() - width)).function();
            if (rank != WindowCall.Function.DENSE_RANK || count == 1) {
                Plan top = new Plan.TopK(
                        window.input(),
                        window.partitionColumns(),
                        window.order(),
                        0,
                        count,
                        rank != WindowCall.Function.ROW_NUMBER);
                boolean settled = count == 1 || !bound.symbol().equals("=");
                return Plans.filter(
                        window.withInput(top),
                        conditions.stream()
                                .filter(other -> !settled || !other.equals(condition))
                                .toList());
            }
        }
        return Plans.filter(window, conditions);
    }

    /** Less than 1 if the comparison sets no such limit. */
    private static long highestPassing(Comparison bound) {
        long value = Math.max(0, Conditions.integer(bound.right()).orElse(0));
        return switch (bound.symbol()) {
            case "=", "<=" -> value;
            case "<" -> value - 1;
            default -> 0;
        };
    }
}
