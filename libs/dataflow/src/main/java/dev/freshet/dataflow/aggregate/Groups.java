package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.sort.Splicer;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.plan.AggregateFunction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The states of some groups, numbered from 0, while rows and other states are added to them. It refers to the batches
 * that keys and extremes came in, and so keeps them alive.
 *
 * <p>A min or max here is that of every value added, retractions too. With retractions it is only a bound.
 */
final class Groups {
    private final Grouping grouping;
    private final int keyLength;
    private final Accumulator[] accumulators;
    private final Extremes[] extremes;
    private Batch[] keyBatches = new Batch[1];
    private int[] keyRows = new int[1];
    private long[] rowCounts = new long[1];
    private int size;

    Groups(Grouping grouping) {
        this.grouping = grouping;
        this.keyLength = grouping.keyTypes().size();
        this.accumulators = new Accumulator[grouping.accumulations().size()];
        this.extremes = new Extremes[grouping.extremes().size()];
        Arrays.setAll(accumulators, grouping::newAccumulator);
        Arrays.setAll(extremes, grouping::newExtremes);
    }

    int size() {
        return size;
    }

    /** Adds an empty group, whose key is the first columns of a row, and returns its number. */
    int newGroup(Batch keys, int row) {
        if (size == keyRows.length) {
            keyBatches = Arrays.copyOf(keyBatches, 4 * size);
            keyRows = Arrays.copyOf(keyRows, 4 * size);
            rowCounts = Arrays.copyOf(rowCounts, 4 * size);
        }
        keyBatches[size] = keys;
        keyRows[size] = row;
        return size++;
    }

    /** Whether a group's key equals, as SQL has it, the first columns of a row. */
    boolean hasKey(int group, Batch keys, int row) {
        return grouping.stateOrder().compareKeys(keyLength, keyBatches[group], keyRows[group], keys, row) == 0;
    }

    /** The net number of input rows in a group. */
    long rowCount(int group) {
        return rowCounts[group];
    }

    /** Adds each of a range of state rows, as often as its diff says, to the group at its position. */
    void addStates(Batch states, int from, int to, int[] groups) {
        PackedState packed = new PackedState((BytesColumn) states.column(keyLength));
        for (int row = from; row < to; row++) {
            addPacked(packed, row, groups[row], states.diff(row));
        }
        for (int index = 0; index < extremes.length; index++) {
            extremes[index].show(states.column(grouping.extremeColumn(index)), from, to, groups);
        }
    }

    /** Each group's key. There must be a group. */
    Batch copyKeys() {
        Splicer keys = new Splicer(grouping.keyTypes());
        for (int group = 0; group < size; group++) {
            keys.add(keyBatches[group], keyRows[group], 1);
        }
        return keys.take();
    }

    /** Each group's state row, given the result of {@link #copyKeys()}. */
    Batch copyStates(Batch keys) {
        BytesColumn.Builder packed = new BytesColumn.Builder(size);
        for (int group = 0; group < size; group++) {
            PackedState.writeLong(rowCounts[group], packed);
            for (Accumulator accumulator : accumulators) {
                accumulator.write(group, packed);
            }
            packed.endValue();
        }
        List<Column> columns = new ArrayList<>(keys.columns());
        columns.add(packed.build());
        columns.addAll(copyExtremes());
        return keys.withColumns(columns);
    }

    /** A column for each of {@link Grouping#extremes()}, with each group's value so far. */
    List<Column> copyExtremes() {
        List<Column> columns = new ArrayList<>(extremes.length);
        for (Extremes values : extremes) {
            columns.add(values.build(size));
        }
        return columns;
    }

    boolean hasIdenticalKey(int group, Batch keys, int row) {
        for (int column = 0; column < keyLength; column++) {
            if (keyBatches[group].column(column).compareExact(keyRows[group], keys.column(column), row) != 0) {
                return false;
            }
        }
        return true;
    }

    /** Adds each input row to the group at its position. */
    void addRows(Batch rows, int[] groups) {
        for (int row = 0; row < rows.size(); row++) {
            rowCounts[groups[row]] = Math.addExact(rowCounts[groups[row]], rows.diff(row));
        }
        for (int index = 0; index < accumulators.length; index++) {
            Feed feed = grouping.accumulations().get(index).feed();
            if (!feed.distinct()) {
                Batch fed = feed.select(rows, feed.arguments());
                accumulators[index].add(fed.columns(), 0, fed.size(), feed.selectGroups(rows, groups), fed.diffs());
            }
        }
        for (int index = 0; index < extremes.length; index++) {
            Feed feed = grouping.extremes().get(index).feed();
            Batch fed = feed.select(rows, feed.arguments());
            extremes[index].show(fed.column(0), 0, fed.size(), feed.selectGroups(rows, groups));
        }
    }

    /** Adds each of the values that a distinct feed gains or loses to the group at its position. */
    void addDistinct(Feed feed, Batch values, int[] groups) {
        for (int index = 0; index < accumulators.length; index++) {
            if (grouping.accumulations().get(index).feed().equals(feed)) {
                accumulators[index].add(values.columns(), 0, values.size(), groups, values.diffs());
            }
        }
    }

    /** Makes a group of each state row's counts and sums, whatever its diff. */
    void addEach(Batch states) {
        PackedState packed = new PackedState((BytesColumn) states.column(keyLength));
        for (int row = 0; row < states.size(); row++) {
            addPacked(packed, row, newGroup(states, row), 1);
        }
    }

    /** @param accumulator negative for the count of all rows */
    void appendResult(AggregateFunction function, int accumulator, int group, ColumnBuilder out) {
        if (accumulator < 0) {
            ((LongColumn.Builder) out).appendLong(rowCounts[group]);
        } else {
            accumulators[accumulator].appendResult(function, group, out);
        }
    }

    private void addPacked(PackedState packed, int row, int group, long copies) {
        packed.moveTo(row);
        rowCounts[group] = Math.addExact(rowCounts[group], Math.multiplyExact(packed.readLong(), copies));
        for (Accumulator accumulator : accumulators) {
            accumulator.read(group, packed, copies);
        }
    }
}
