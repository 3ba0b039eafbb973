package dev.freshet.dataflow.expression;

import dev.freshet.columns.type.Layout;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.function.Kernel;
import java.util.List;

/**
 * CASE. A condition sees only the rows that no earlier one took, and a result only the rows that its condition took.
 *
 * @param operands each branch's condition and result, then the ELSE
 */
record CaseNode(List<Node> operands, Layout layout) implements Node {
    @Override
    public Column evaluate(Scope scope) {
        int count = scope.rowCount();
        int[] remaining = Scope.allRows(count);
        int[] taken = new int[count];
        Assembly result = new Assembly(layout, count);
        for (int branch = 0; branch + 1 < operands.size() && count > 0; branch += 2) {
            Scope asked = scope.select(remaining, count);
            LongColumn verdicts = (LongColumn) operands.get(branch).evaluate(asked);
            scope.adoptFailures(asked, remaining);
            int mask = Kernel.rowMask(verdicts);
            int takenCount = 0;
            count = 0;
            for (int index = 0; index < asked.rowCount(); index++) {
                if (!verdicts.isNull(index & mask) && verdicts.get(index & mask) != 0) {
                    taken[takenCount++] = remaining[index];
                } else {
                    remaining[count++] = remaining[index];
                }
            }
            fill(operands.get(branch + 1), scope, taken, takenCount, result);
        }
        fill(operands.get(operands.size() - 1), scope, remaining, count, result);
        return result.build();
    }

    private static void fill(Node node, Scope scope, int[] rows, int count, Assembly result) {
        if (count == 0) {
            return;
        }
        Scope selection = scope.select(rows, count);
        Column values = node.evaluate(selection);
        scope.adoptFailures(selection, rows);
        int mask = Kernel.rowMask(values);
        for (int index = 0; index < count; index++) {
            result.put(rows[index], values, index & mask);
        }
    }
}
