package dev.freshet.dataflow.window;

import dev.freshet.columns.sort.SortKey;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Column;
import dev.freshet.dataflow.expression.Expression;
import java.util.function.IntBinaryOperator;

/** One end of a {@code RANGE} frame with an offset. A NULL is within any distance of other NULLs, and of nothing else. */
final class RangeLimit implements Framing.Limit {
    private final SortKey key;
    private final boolean isEnd;
    private final Shift shift;

    RangeLimit(SortKey key, Type type, Expression offset, boolean preceding, boolean isEnd) {
        this.key = key;
        this.isEnd = isEnd;
        this.shift = Shift.of(type, offset, preceding != key.descending(), isEnd != key.descending());
    }

    @Override
    public int[] places(Stretch stretch) {
        Column values = stretch.rows.column(key.column());
        IntBinaryOperator comparison = shift.over(values);
        int[] places = new int[stretch.size()];
        int place = 0;
        for (int row = 0; row < places.length; row++) {
            if (values.isNull(row)) {
                place = isEnd ? stretch.peers().end(row) : stretch.peers().start(row);
            } else {
                place = Math.max(place, stretch.partitions.start(row));
                while (place < stretch.partitions.end(row)
                        && (values.isNull(place) ? key.nullsFirst() : isPassed(comparison.applyAsInt(place, row)))) {
                    place++;
                }
            }
            places[row] = place;
        }
        return places;
    }

    private boolean isPassed(int comparison) {
        return comparison == 0 ? isEnd : (comparison < 0) != key.descending();
    }
}
