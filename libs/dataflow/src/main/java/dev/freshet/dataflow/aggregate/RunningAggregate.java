package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.order.ValueOrder;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.plan.Aggregate;
import dev.freshet.dataflow.plan.AggregateFunction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One aggregate of rows that come and go one at a time, as those of a window's frame do. It applies the aggregate's
 * filter; the rows' order is that in which they are added, and none is dropped as a duplicate.
 *
 * <p>Only an aggregate that {@link #isRetractable()} takes negative copies, or has a state that can be written and added.
 */
public final class RunningAggregate {
    private final AggregateFunction function;
    private final List<Type> inputTypes;
    private final Feed feed;
    private final @Nullable Accumulation accumulation;
    private final @Nullable Listing listing;
    private final @Nullable ValueOrder valueOrder;

    private Batch rows;
    private Batch arguments;
    /** What an accumulator reads at a row's position: the only group, and the copies. */
    private int[] groups = {};

    private long[] diffs = {};

    private @Nullable Accumulator accumulator;
    private @Nullable Extremes extreme;
    private @Nullable BatchBuilder listed;
    private long rowCount;

    private RunningAggregate(Aggregate aggregate, List<Type> inputTypes) {
        this.function = aggregate.function();
        this.inputTypes = inputTypes;
        this.feed = Feed.of(aggregate);
        this.accumulation = aggregate.arguments().isEmpty() ? null : Accumulation.of(aggregate);
        this.listing = function.isOrderSensitive() ? Listing.of(function, argumentTypes()) : null;
        this.valueOrder = Extreme.of(aggregate) == null ? null : ValueOrder.of(inputTypes.get(aggregate.column()));
        this.rows = new BatchBuilder(inputTypes, 0).build();
        this.arguments = rows.project(feed.arguments());
        clear();
    }

    public static RunningAggregate of(Aggregate aggregate, List<Type> inputTypes) {
        return new RunningAggregate(aggregate, inputTypes);
    }

    public boolean isRetractable() {
        return listing == null && valueOrder == null;
    }

    /** Says which rows {@link #add} refers to from now on. What was added before stays. */
    public void over(Batch newRows) {
        rows = newRows;
        arguments = rows.project(feed.arguments());
        if (groups.length < rows.size()) {
            groups = new int[rows.size()];
            diffs = new long[rows.size()];
        }
    }

    public void clear() {
        rowCount = 0;
        accumulator = accumulation == null ? null : accumulation.newAccumulator(inputTypes);
        extreme = valueOrder == null
                ? null
                : new Extremes(argumentTypes().get(0), valueOrder, function == AggregateFunction.MAX);
        listed = listing == null ? null : new BatchBuilder(argumentTypes(), 1);
    }

    public void add(int row, long copies) {
        if (copies == 0 || !feed.passes(rows, row)) {
            return;
        }
        rowCount += copies;
        if (accumulator != null) {
            diffs[row] = copies;
            accumulator.add(arguments.columns(), row, row + 1, groups, diffs);
        } else if (extreme != null) {
            extreme.show(arguments.column(0), row, row + 1, groups);
        } else if (listing != null
                && listed != null
                && !(listing.skipsNulls() && arguments.column(0).isNull(row))) {
            listed.append(arguments, row, copies);
        }
    }

    /** Adds some copies of what {@link #writeState} wrote. */
    public void addState(BytesColumn states, int row, long copies) {
        PackedState packed = new PackedState(states);
        packed.moveTo(row);
        rowCount += packed.readLong() * copies;
        if (accumulator != null) {
            accumulator.read(0, packed, copies);
        }
    }

    /** Appends one value. */
    public void writeState(BytesColumn.Builder out) {
        // Where it does not matter, the number of rows would only make equal states differ.
        PackedState.writeLong(accumulator == null ? rowCount : 0, out);
        if (accumulator != null) {
            accumulator.write(0, out);
        }
        out.endValue();
    }

    /** Appends the result, or else appends nothing and throws a {@link FreshetException}. */
    public void appendResult(ColumnBuilder out) {
        if (accumulator != null) {
            accumulator.appendResult(function, 0, out);
        } else if (extreme != null) {
            out.append(extreme.build(1), 0);
        } else if (listing != null && listed != null) {
            Batch all = listed.build();
            listed = new BatchBuilder(argumentTypes(), all.size() + 1);
            listed.appendRange(all, 0, all.size());
            listing.append(all, out);
        } else {
            ((LongColumn.Builder) out).appendLong(rowCount);
        }
    }

    private List<Type> argumentTypes() {
        return feed.arguments().stream().map(inputTypes::get).toList();
    }
}
