package dev.freshet.dataflow.expression;

import dev.freshet.columns.error.RowError;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.function.Failures;
import dev.freshet.dataflow.function.Kernel;
import java.util.Arrays;
import java.util.List;

/** AND or OR, in three-valued logic. Each operand sees only the rows that those before it left undecided. */
final class JunctionNode implements Node {
    private final List<Node> operands;
    /** The value of one operand that settles the result. */
    private final long decisive;

    private JunctionNode(List<Node> operands, long decisive) {
        this.operands = operands;
        this.decisive = decisive;
    }

    static Node and(List<Node> operands) {
        return new JunctionNode(operands, 0);
    }

    static Node or(List<Node> operands) {
        return new JunctionNode(operands, 1);
    }

    @Override
    public Column evaluate(Scope scope) {
        int count = scope.rowCount();
        int[] undecided = Scope.allRows(count);
        boolean[] sawNull = new boolean[count];
        Failures deferred = new Failures(count);
        for (int index = 0; index < operands.size() && count > 0; index++) {
            count = narrow(operands.get(index), scope.select(undecided, count), undecided, sawNull, deferred);
        }
        long[] values = new long[scope.rowCount()];
        Arrays.fill(values, decisive);
        boolean[] nulls = null;
        for (int index = 0; index < count; index++) {
            int row = undecided[index];
            values[row] = 1 - decisive;
            RowError error = deferred.at(row);
            if (error != null) {
                scope.failures().add(row, error);
            }
            if (sawNull[row]) {
                nulls = nulls == null ? new boolean[values.length] : nulls;
                nulls[row] = true;
            }
        }
        return new LongColumn(values, nulls, values.length);
    }

    /** Keeps in {@code undecided} the rows that the operand does not settle; returns how many. */
    private int narrow(Node operand, Scope scope, int[] undecided, boolean[] sawNull, Failures deferred) {
        LongColumn verdicts = (LongColumn) operand.evaluate(scope);
        int mask = Kernel.rowMask(verdicts);
        int kept = 0;
        for (int index = 0; index < scope.rowCount(); index++) {
            int row = undecided[index];
            RowError error = scope.failures().at(index);
            if (error != null) {
                deferred.add(row, error);
            }
            boolean unknown = error != null || verdicts.isNull(index & mask);
            sawNull[row] |= unknown;
            undecided[kept] = row;
            kept += unknown || verdicts.get(index & mask) != decisive ? 1 : 0;
        }
        return kept;
    }
}
