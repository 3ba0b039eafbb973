package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.operator.Wiring;
import dev.freshet.dataflow.plan.Aggregate;
import dev.freshet.dataflow.plan.AggregateFunction;
import dev.freshet.dataflow.trace.TraceCursor;
import dev.freshet.dataflow.trace.Walker;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * For a percentile: each group's values in order, as rows of the value, the fraction and the key. Each fraction has a
 * mark on the row that it picks, which says how many rows come before. A change moves the marks by about as many rows as it
 * has, whatever the group's size.
 *
 * <p>A stored mark is a row, then the number of rows before it, then the number in its group. A group that has rows has
 * at least one.
 */
final class GroupPercentiles implements GroupRows {
    private static final int FRACTION = 1;

    /** While a change is applied, the row itself may have gone. */
    private record Mark(Batch batch, int row, long before) {}

    private final Feed feed;
    private final List<Integer> columns;
    private final int keyLength;
    private final Percentile percentile;
    private final RowOrder order;
    private final RowOrder markOrder;
    private final Versions values;
    private final Versions marks;

    GroupPercentiles(Aggregate aggregate, Grouping grouping, Wiring wiring) {
        List<Type> types = grouping.typesBeforeKey(aggregate.arguments());
        feed = Feed.of(aggregate);
        columns = grouping.beforeKey(aggregate.arguments());
        keyLength = grouping.keyTypes().size();
        percentile = new Percentile(types, aggregate.function() == AggregateFunction.PERCENTILE_CONT);
        order = RowOrder.ofSortKeys(
                types,
                grouping.byKeyAfter(FRACTION + 1, aggregate.order().get(0).remap(column -> 0)));
        markOrder = RowOrder.ofSortKeys(
                Stream.concat(types.stream(), Stream.of(Type.BIGINT, Type.BIGINT))
                        .toList(),
                grouping.byKeyAfter(FRACTION + 1));
        values = new Versions(order, wiring);
        marks = new Versions(markOrder, wiring);
    }

    @Override
    public void begin(Step step) {
        values.begin(step);
        marks.begin(step);
    }

    @Override
    public void stage(Batch input) {
        values.stage(feed.selectPresent(input, columns));
    }

    @Override
    public void commit(Step step) {
        Run change = values.commit();
        Walker rows = values.now().walker();
        TraceCursor stored = marks.now().cursor();
        BatchBuilder moved = new BatchBuilder(markOrder.types(), 1);
        Group group = null;
        for (Batch batch : change.batches()) {
            Batch keys = batch.project(order.key().subList(0, keyLength));
            for (int row = 0; row < batch.size(); row++) {
                if (group == null || !group.holds(batch, row)) {
                    if (group != null) {
                        group.store(moved, step);
                    }
                    group = new Group(stored, keys, row, rows);
                    group.lift(batch, row, moved);
                }
                group.apply(batch, row);
            }
            step.touch(batch.size());
            marks.stage(moved.build());
            moved = new BatchBuilder(markOrder.types(), 1);
        }
        if (group != null) {
            group.store(moved, step);
        }
        marks.stage(moved.build());
        marks.commit();
    }

    @Override
    public Results.Reader reader(Batch keys, Step step) {
        TraceCursor stored = marks.of(keys).cursor();
        Walker rows = values.of(keys).walker();
        step.touch(keys.size());
        return (position, out) -> new Group(stored, keys, position, rows).append(out);
    }

    @Override
    public void end() {
        values.end();
        marks.end();
    }

    /** One group's marks. */
    private final class Group {
        private final List<Mark> known = new ArrayList<>();
        private final Walker rows;
        private long count;

        Group(TraceCursor stored, Batch keys, int position, Walker rows) {
            this.rows = rows;
            for (stored.seek(keys, position); stored.next(); ) {
                known.add(new Mark(stored.batch(), stored.row(), number(stored, 0)));
                count = number(stored, 1);
            }
        }

        boolean holds(Batch batch, int row) {
            return order.compareKeys(keyLength, known.get(0).batch, known.get(0).row, batch, row) == 0;
        }

        /** Retracts the stored marks, before the first row of a change. A new group starts from a mark on that row. */
        void lift(Batch change, int row, BatchBuilder moved) {
            known.forEach(mark -> write(mark, -1, moved));
            if (known.isEmpty()) {
                known.add(new Mark(change, row, 0));
            }
        }

        void apply(Batch change, int row) {
            count = Math.addExact(count, change.diff(row));
            known.replaceAll(mark -> order.compare(change, row, mark.batch, mark.row) < 0
                    ? new Mark(mark.batch, mark.row, mark.before + change.diff(row))
                    : mark);
        }

        void store(BatchBuilder moved, Step step) {
            if (count > 0) {
                Mark live = find(Math.min(known.get(0).before, count - 1));
                Map<Long, Mark> found = new TreeMap<>();
                percentile
                        .places(live.batch.column(FRACTION), live.row, count)
                        .mapToObj(this::find)
                        .forEach(mark -> found.put(mark.before, mark));
                (found.isEmpty() ? List.of(live) : found.values()).forEach(mark -> write(mark, 1, moved));
            }
            step.touch(rows.takeVisitedRows());
        }

        void append(ColumnBuilder out) {
            if (known.isEmpty()) {
                out.appendNull();
            } else {
                percentile.append(known.get(0).batch.column(FRACTION), known.get(0).row, count, this::valueAt, out);
            }
        }

        private Column valueAt(long place) {
            Mark mark = find(place);
            return mark.batch.column(0).copyRange(mark.row, mark.row + 1);
        }

        /** Walks from the nearest mark to the row that has a copy at a place. */
        private Mark find(long place) {
            Mark start = Collections.min(known, Comparator.comparingLong(mark -> Math.abs(mark.before - place)));
            rows.seek((batch, row) -> order.compare(batch, row, start.batch, start.row) < 0);
            long before = start.before;
            if (place < before) {
                while (place < before && rows.previous(keyLength, start.batch, start.row)) {
                    before -= rows.diff();
                }
            } else {
                while (rows.next(keyLength, start.batch, start.row) && before + rows.diff() <= place) {
                    before += rows.diff();
                }
            }
            return new Mark(rows.batch(), rows.row(), before);
        }

        private long number(TraceCursor stored, int index) {
            return ((LongColumn) stored.batch().column(columns.size() + index)).get(stored.row());
        }

        private void write(Mark mark, long diff, BatchBuilder moved) {
            for (int column = 0; column < columns.size(); column++) {
                moved.column(column).append(mark.batch.column(column), mark.row);
            }
            ((LongColumn.Builder) moved.column(columns.size())).appendLong(mark.before);
            ((LongColumn.Builder) moved.column(columns.size() + 1)).appendLong(count);
            moved.endRow(diff);
        }
    }
}
