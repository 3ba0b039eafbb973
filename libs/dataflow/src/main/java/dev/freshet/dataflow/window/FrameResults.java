package dev.freshet.dataflow.window;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.error.RowError;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.dataflow.aggregate.RunningAggregate;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** An aggregate's result for each row of a stretch, computed once for consecutive rows that have the same frame. */
final class FrameResults {
    private FrameResults() {}

    /** @param moveTo makes the aggregate hold a row's frame; the rows that it is given ascend */
    static Column of(RunningAggregate aggregate, Type type, Stretch stretch, Frames frames, IntConsumer moveTo) {
        ColumnBuilder distinct = ColumnBuilder.of(type.layout(), 1);
        int[] picks = new int[stretch.size()];
        RowError failure = null;
        int resultBytes = 0;
        for (int row = 0; row < picks.length; row++) {
            if (!frames.repeats(row)) {
                moveTo.accept(row);
                int before = byteCount(distinct);
                failure = append(aggregate, distinct);
                resultBytes = byteCount(distinct) - before;
            }
            picks[row] = distinct.size() - 1;
            if (failure != null) {
                stretch.failures.add(row, failure);
            }
            if (resultBytes > 0) {
                // Lists can take the square of a partition's size.
                stretch.effort.spend(1, resultBytes);
            }
        }
        return distinct.size() == picks.length
                ? distinct.build()
                : distinct.build().gather(picks, picks.length);
    }

    private static @Nullable RowError append(RunningAggregate aggregate, ColumnBuilder results) {
        try {
            aggregate.appendResult(results);
            return null;
        } catch (FreshetException failure) {
            results.appendNull();
            return RowError.of(failure);
        }
    }

    private static int byteCount(ColumnBuilder builder) {
        return builder instanceof BytesColumn.Builder bytes ? bytes.byteCount() : 0;
    }
}
