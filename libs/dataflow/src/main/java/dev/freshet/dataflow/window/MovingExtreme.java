package dev.freshet.dataflow.window;

import dev.freshet.columns.order.ValueOrder;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.plan.Aggregate;
import dev.freshet.dataflow.plan.AggregateFunction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * Min and max. Each piece of the frame has a queue of the rows that no later one beats, whose head is its best. For each
 * unbounded end, an entry carries the best value on that side of it.
 */
final class MovingExtreme implements Calculation {
    private static final int NONE = -1;

    private final Aggregate aggregate;
    private final Type type;
    private final ValueOrder order;
    private final Framing framing;
    private final int carriedColumn;

    MovingExtreme(Aggregate aggregate, List<Type> types, Framing framing, int carriedColumn) {
        this.aggregate = aggregate;
        this.type = types.get(aggregate.column());
        this.order = ValueOrder.of(type);
        this.framing = framing;
        this.carriedColumn = carriedColumn;
    }

    @Override
    public Column results(Stretch stretch) {
        Frames frames = framing.frames(stretch);
        Column values = candidates(stretch);
        int[] picks = new int[stretch.size()];
        Arrays.fill(picks, better(values, picks.length, picks.length + 1));
        int[] queue = new int[picks.length];
        for (int piece = 0; piece < frames.pieces(); piece++) {
            int head = 0;
            int tail = 0;
            int next = 0;
            for (int row = 0; row < picks.length; row++) {
                int from = frames.from(piece, row);
                for (next = Math.max(next, from); next < frames.to(piece, row); next++) {
                    while (tail > head && better(values, queue[tail - 1], next) != queue[tail - 1]) {
                        tail--;
                    }
                    queue[tail++] = next;
                }
                while (head < tail && queue[head] < from) {
                    head++;
                }
                picks[row] = better(values, picks[row], head < tail ? queue[head] : NONE);
            }
        }
        return values.gather(picks, picks.length);
    }

    @Override
    public List<Type> carriedTypes() {
        return Collections.nCopies(framing.unboundedEnds(), type);
    }

    @Override
    public List<Column> carry(Stretch stretch) {
        if (framing.unboundedEnds() == 0) {
            return List.of();
        }
        List<Column> carried = new ArrayList<>();
        Column values = candidates(stretch);
        int size = stretch.size();
        int[] picks = new int[size];
        if (framing.fromFirstRow()) {
            for (int row = 0; row < size; row++) {
                picks[row] = row == stretch.partitions.start(row) ? size : better(values, picks[row - 1], row - 1);
            }
            carried.add(values.gather(picks, size));
        }
        if (framing.toLastRow()) {
            for (int row = size - 1; row >= 0; row--) {
                picks[row] =
                        row + 1 == stretch.partitions.end(row) ? size + 1 : better(values, picks[row + 1], row + 1);
            }
            carried.add(values.gather(picks, size));
        }
        return carried;
    }

    /** Each row's value, or NULL if it is filtered out; then the best before the stretch, and the best after it. */
    private Column candidates(Stretch stretch) {
        Batch rows = stretch.rows;
        Column values = rows.column(aggregate.column());
        ColumnBuilder candidates = values.newBuilder(rows.size() + 2);
        LongColumn filter =
                aggregate.filter() == Aggregate.NO_FILTER ? null : (LongColumn) rows.column(aggregate.filter());
        for (int row = 0; row < rows.size(); row++) {
            if (filter == null || (!filter.isNull(row) && filter.get(row) != 0)) {
                candidates.append(values, row);
            } else {
                candidates.appendNull();
            }
        }
        if (framing.fromFirstRow() && stretch.openStart) {
            candidates.append(rows.column(carriedColumn), 0);
        } else {
            candidates.appendNull();
        }
        if (framing.toLastRow() && stretch.openEnd) {
            candidates.append(rows.column(carriedColumn + framing.unboundedEnds() - 1), rows.size() - 1);
        } else {
            candidates.appendNull();
        }
        return candidates.build();
    }

    /** Of equal values, the first in exact order is better. Any value is better than NULL. */
    private int better(Column values, int first, int second) {
        if (second == NONE || values.isNull(second)) {
            return first;
        } else if (values.isNull(first)) {
            return second;
        }
        int comparison = order.compare(values, first, values, second);
        boolean firstWins = comparison == 0
                ? values.compareExact(first, values, second) < 0
                : (aggregate.function() == AggregateFunction.MAX) == (comparison > 0);
        return firstWins ? first : second;
    }
}
