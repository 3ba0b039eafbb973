package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.SortKey;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.operator.Wiring;
import dev.freshet.dataflow.plan.Aggregate;
import dev.freshet.dataflow.plan.AggregateFunction;
import dev.freshet.dataflow.trace.TraceCursor;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The rows that an aggregate lists, by group and then in its order.
 *
 * <p>A row here is the arguments, the columns of the order, and the key. For {@code jsonb_object_agg} the member's name
 * follows; rows are then sorted by it and last first, so that those that are overridden can be passed over.
 */
final class GroupLists implements GroupRows {
    private final Feed feed;
    private final List<Integer> columns;
    private final List<Type> argumentTypes;
    private final Listing listing;
    private final boolean byName;
    private final RowOrder order;
    /** The number of the order's first keys on which a row that is left out equals the one before it; 0 for none. */
    private final int repeatLength;

    private final Versions listed;

    GroupLists(Aggregate aggregate, Grouping grouping, Wiring wiring) {
        this.feed = Feed.of(aggregate);
        List<Integer> carried = new ArrayList<>(aggregate.arguments());
        aggregate.order().stream()
                .map(SortKey::column)
                .filter(column -> !carried.contains(column))
                .forEachOrdered(carried::add);
        this.columns = grouping.beforeKey(carried);
        List<Type> types = new ArrayList<>(grouping.typesBeforeKey(carried));
        this.argumentTypes = List.copyOf(types.subList(0, aggregate.arguments().size()));
        this.listing = Listing.of(aggregate.function(), argumentTypes);
        this.byName = aggregate.function() == AggregateFunction.JSONB_OBJECT_AGG;
        List<SortKey> keys = new ArrayList<>();
        if (byName) {
            types.add(Type.TEXT);
        }
        IntStream.range(carried.size(), types.size())
                .mapToObj(SortKey::ascending)
                .forEach(keys::add);
        int named = keys.size();
        Stream.concat(
                        aggregate.order().stream().map(key -> key.remap(carried::indexOf)),
                        IntStream.range(0, aggregate.distinct() ? argumentTypes.size() : 0)
                                .mapToObj(SortKey::ascending))
                .map(key -> byName ? new SortKey(key.column(), !key.descending(), !key.nullsFirst()) : key)
                .forEach(keys::add);
        this.repeatLength = byName ? named : aggregate.distinct() ? keys.size() : 0;
        this.order = RowOrder.ofSortKeys(types, keys);
        this.listed = new Versions(order, wiring);
    }

    @Override
    public void begin(Step step) {
        listed.begin(step);
    }

    @Override
    public void stage(Batch input) {
        Batch rows = listing.skipsNulls() ? feed.selectPresent(input, columns) : feed.select(input, columns);
        listed.stage(byName ? appended(rows, ((JsonListing) listing).copyNames(rows.column(0))) : rows);
    }

    @Override
    public void commit(Step step) {
        listed.commit();
    }

    @Override
    public void end() {
        listed.end();
    }

    @Override
    public Results.Reader reader(Batch keys, Step step) {
        TraceCursor cursor = listed.of(keys).cursor();
        return new Results.Reader() {
            private Batch members = keys;

            @Override
            public void prepare(int group) {
                members = members(cursor, keys, group, step);
            }

            @Override
            public void append(int group, ColumnBuilder out) {
                listing.append(members, out);
            }
        };
    }

    private Batch members(TraceCursor cursor, Batch keys, int group, Step step) {
        BatchBuilder members = new BatchBuilder(argumentTypes, 1);
        long visited = cursor.visitedRows();
        Batch previous = null;
        int previousRow = 0;
        for (cursor.seek(keys, group); cursor.next(); ) {
            if (previous == null
                    || repeatLength == 0
                    || order.compareKeys(repeatLength, previous, previousRow, cursor.batch(), cursor.row()) != 0) {
                previous = cursor.batch();
                previousRow = cursor.row();
                members.append(previous, previousRow, repeatLength == 0 ? cursor.diff() : 1);
            } else if (byName && !passName(cursor, keys.copyRange(group, group + 1))) {
                break;
            }
            if (cursor.visitedRows() - visited >= Batch.TARGET_ROWS) {
                step.touch(cursor.visitedRows() - visited);
                visited = cursor.visitedRows();
            }
        }
        step.touch(cursor.visitedRows() - visited);
        return members.build();
    }

    /** Moves past the rows of the current name. Returns whether there may be others, which after NULL there are not. */
    private boolean passName(TraceCursor cursor, Batch key) {
        BytesColumn names = (BytesColumn) cursor.batch().column(columns.size());
        if (names.isNull(cursor.row())) {
            return false;
        }
        cursor.seekFrom(key, appended(key, BytesColumn.of(names.copyString(cursor.row()) + '\0')), 0);
        return true;
    }

    private static Batch appended(Batch rows, Column column) {
        return rows.withColumns(
                Stream.concat(rows.columns().stream(), Stream.of(column)).toList());
    }
}
