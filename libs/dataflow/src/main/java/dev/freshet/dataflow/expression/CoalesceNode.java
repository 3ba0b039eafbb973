package dev.freshet.dataflow.expression;

import dev.freshet.columns.type.Layout;
import dev.freshet.columns.vector.Column;
import dev.freshet.dataflow.function.Kernel;
import java.util.List;

/** COALESCE. Each operand sees only the rows for which those before it were NULL. */
record CoalesceNode(List<Node> operands, Layout layout) implements Node {
    @Override
    public Column evaluate(Scope scope) {
        Column first = operands.get(0).evaluate(scope);
        if (first.nulls() == null) {
            return first;
        }
        int[] remaining = Scope.allRows(scope.rowCount());
        Assembly result = new Assembly(layout, scope.rowCount());
        int count = take(first, remaining, scope.rowCount(), result);
        for (int index = 1; index < operands.size() && count > 0; index++) {
            Scope selection = scope.select(remaining, count);
            Column values = operands.get(index).evaluate(selection);
            scope.adoptFailures(selection, remaining);
            count = take(values, remaining, count, result);
        }
        return result.build();
    }

    /** Takes the values that are not NULL, and keeps the other rows in {@code remaining}; returns how many. */
    private static int take(Column values, int[] remaining, int count, Assembly result) {
        int mask = Kernel.rowMask(values);
        int kept = 0;
        for (int index = 0; index < count; index++) {
            if (values.isNull(index & mask)) {
                remaining[kept++] = remaining[index];
            } else {
                result.put(remaining[index], values, index & mask);
            }
        }
        return kept;
    }
}
