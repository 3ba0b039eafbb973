package dev.freshet.dataflow.join;

import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a condition says of one column of a side: that it lies between bounds that the other side's row gives. Both are
 * taken as inclusive, since the condition is still tested on every pair.
 *
 * @param lower over the other side's row, as is {@code upper}
 */
record Band(
        int column, @Nullable Expression lower, @Nullable Expression upper) {
    /** The band with the most bounds on any column of one side, if there is one. */
    static Optional<Band> of(List<Expression> conjuncts, int leftWidth, boolean onLeft) {
        Map<Integer, Band> bands = new TreeMap<>();
        for (Expression conjunct : conjuncts) {
            if (!(conjunct instanceof Expression.Call call
                    && Set.of("<", "<=", ">", ">=").contains(call.name()))) {
                continue;
            }
            for (int operand = 0; operand < 2; operand++) {
                Expression bound = call.arguments().get(1 - operand);
                if (Expressions.withoutRelabeling(call.arguments().get(operand)) instanceof Expression.ColumnRef own
                        && (own.index() < leftWidth) == onLeft
                        && JoinCondition.readsOnly(bound, leftWidth, !onLeft)) {
                    int column = onLeft ? own.index() : own.index() - leftWidth;
                    Expression local = JoinCondition.within(bound, leftWidth, !onLeft);
                    Band known = bands.getOrDefault(column, new Band(column, null, null));
                    boolean isUpper = call.name().startsWith("<") == (operand == 0);
                    bands.put(
                            column,
                            isUpper ? new Band(column, known.lower, local) : new Band(column, local, known.upper));
                }
            }
        }
        return bands.values().stream().max(Comparator.comparingInt(Band::bounds));
    }

    int bounds() {
        return (lower == null ? 0 : 1) + (upper == null ? 0 : 1);
    }
}
