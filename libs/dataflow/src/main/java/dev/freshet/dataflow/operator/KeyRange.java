package dev.freshet.dataflow.operator;

import dev.freshet.columns.sort.KeyBound;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.plan.Partitions;
import dev.freshet.dataflow.plan.Seek;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The keys that a {@link Seek} passes, once its values are known. */
record KeyRange(KeyBound lower, KeyBound upper) {
    static final KeyRange ALL = new KeyRange(KeyBound.NONE, KeyBound.NONE);

    private static final KeyRange EMPTY = new KeyRange(new KeyBound(KeyBound.NONE.key(), false), KeyBound.NONE);

    /** The ranges in ascending order: one, or one for each partition that is sought in. */
    static List<KeyRange> of(Seek seek, Function<Expression, Column> evaluate) {
        Partitions partitions = seek.partitions();
        if (partitions == null) {
            return List.of(of(Stream.empty(), seek, evaluate));
        }
        Map<Expression, Column> known = new HashMap<>();
        Function<Expression, Column> once = value -> known.computeIfAbsent(value, evaluate);
        return PartitionChoice.of(partitions, evaluate)
                .mapToObj(range -> of(Stream.of(LongColumn.of(range)), seek, once))
                .toList();
    }

    private static KeyRange of(Stream<Column> prefix, Seek seek, Function<Expression, Column> evaluate) {
        List<Column> equal =
                Stream.concat(prefix, seek.equal().stream().map(evaluate)).toList();
        KeyBound lower = bound(equal, seek.lower(), evaluate);
        KeyBound upper = bound(equal, seek.upper(), evaluate);
        if (hasNull(lower) || hasNull(upper)) {
            return EMPTY;
        }
        if (seek.lower() != null && seek.upper() == null) {
            // NULLs sort last, but are not greater than anything.
            ColumnBuilder nothing = lower.key().column(equal.size()).newBuilder(1);
            nothing.appendNull();
            upper = extend(equal, nothing.build(), false);
        }
        return new KeyRange(lower, upper);
    }

    /** The rows that lie in any of the ranges, of a batch in any order. */
    static Batch filter(List<KeyRange> ranges, Batch batch, RowOrder order) {
        int[] rows = new int[batch.size()];
        int count = 0;
        for (int row = 0; row < batch.size(); row++) {
            for (KeyRange range : ranges) {
                if (range.holds(batch, row, order)) {
                    rows[count++] = row;
                }
            }
        }
        return batch.gather(rows, count);
    }

    private boolean holds(Batch batch, int row, RowOrder order) {
        return order.compareToProbe(batch, row, lower.key(), 0) >= (lower.inclusive() ? 0 : 1)
                && order.compareToProbe(batch, row, upper.key(), 0) <= (upper.inclusive() ? 0 : -1);
    }

    private static KeyBound bound(
            List<Column> equal, Seek.@Nullable Bound bound, Function<Expression, Column> evaluate) {
        return bound == null
                ? new KeyBound(Batch.inserting(equal, 1), true)
                : extend(equal, evaluate.apply(bound.value()), bound.inclusive());
    }

    private static KeyBound extend(List<Column> equal, Column value, boolean inclusive) {
        List<Column> values = new ArrayList<>(equal);
        values.add(value);
        return new KeyBound(Batch.inserting(values, 1), inclusive);
    }

    private static boolean hasNull(KeyBound bound) {
        return bound.key().columns().stream().anyMatch(value -> value.isNull(0));
    }
}
