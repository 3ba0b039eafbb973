package dev.freshet.dataflow.join;

import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.expression.Evaluator;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.operator.Mapping;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.plan.Plan;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One side's key columns, and which of its rows can have a partner at all. */
final class Keys {
    private final List<Integer> columns;
    private final List<Integer> neverNull;
    private final @Nullable Evaluator test;

    /** @param test over the side's row, and unable to fail */
    Keys(Plan.Join join, boolean left, Expression test) {
        this.columns = left ? join.leftKeys() : join.rightKeys();
        this.neverNull = IntStream.range(0, columns.size())
                .filter(position -> !join.nullSafeKeys().contains(position))
                .mapToObj(columns::get)
                .toList();
        this.test = test.equals(Expression.TRUE) ? null : Evaluator.of(List.of(test));
    }

    List<Integer> columns() {
        return columns;
    }

    /** What rows look their partners up with: their keys, or if there are none the whole rows, for a {@link Band}. */
    Batch probes(Batch rows) {
        return columns.isEmpty() ? rows : rows.project(columns);
    }

    Batch matchable(Batch rows) {
        boolean all = test == null
                && neverNull.stream().allMatch(key -> rows.column(key).nulls() == null);
        return all ? rows : Batches.select(rows, unmatchable(rows), false);
    }

    /** Marks the rows that have a NULL key or fail the test. */
    boolean[] unmatchable(Batch rows) {
        boolean[] marks = new boolean[rows.size()];
        for (int key : neverNull) {
            boolean[] nulls = rows.column(key).nulls();
            for (int row = 0; nulls != null && row < marks.length; row++) {
                marks[row] |= nulls[row];
            }
        }
        if (test != null) {
            LongColumn verdicts = (LongColumn) test.evaluate(rows).columns().get(0);
            for (int row = 0; row < marks.length; row++) {
                marks[row] |= verdicts.isNull(row) || verdicts.get(row) == 0;
            }
        }
        return marks;
    }

    /** Leaves out of what is found the rows that fail the test. */
    KeyedRows tested(KeyedRows all, Step step) {
        return test == null
                ? all
                : (probes, quota) -> Mapping.over(all.find(probes, quota), (found, unused) -> matchable(found), step);
    }
}
