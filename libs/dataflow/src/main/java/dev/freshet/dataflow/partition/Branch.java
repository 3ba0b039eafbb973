package dev.freshet.dataflow.partition;

import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.plan.Plan;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;

/**
 * A fragment that is still growing. A node's rows are those of all its branches together.
 *
 * @param keys sorted lists of columns, the hash of any of which tells a row's subtask
 */
record Branch(Plan plan, Placement placement, Set<List<Integer>> keys) {
    enum Placement {
        /** As they were read. A row may come in one subtask and go in another, so no state can be kept on them. */
        SCATTERED,
        /** Each subtask has a multiset of its own. */
        SETTLED,
        /** Subtask 0 has them all. */
        SINGLE
    }

    Branch(Plan plan, Placement placement) {
        this(plan, placement, Set.of());
    }

    static Branch keyed(Plan plan, List<Integer> key) {
        return new Branch(plan, Placement.SETTLED, Set.of(sorted(key)));
    }

    boolean isKeyedBy(List<Integer> key) {
        return keys.contains(sorted(key));
    }

    /** Adds an operator that moves no row to another subtask. */
    Branch then(Plan.Unary operator) {
        return new Branch(operator.withInput(plan), placement, keysAfter(column -> position(operator, column)));
    }

    /** Its keys once the columns have moved. A negative position is that of a column which is gone. */
    Set<List<Integer>> keysAfter(IntUnaryOperator position) {
        return keys.stream()
                .map(key -> sorted(key.stream().map(position::applyAsInt).toList()))
                .filter(key -> key.stream().allMatch(column -> column >= 0))
                .collect(Collectors.toSet());
    }

    private static int position(Plan.Unary operator, int column) {
        if (operator instanceof Plan.Reduce reduce) {
            return reduce.groupColumns().indexOf(column);
        }
        if (operator instanceof Plan.Project project) {
            return project.expressions().stream()
                    .map(expression -> expression instanceof Expression.ColumnRef plain ? plain.index() : -1)
                    .toList()
                    .indexOf(column);
        }
        return column;
    }

    private static List<Integer> sorted(List<Integer> key) {
        return key.stream().sorted().toList();
    }
}
