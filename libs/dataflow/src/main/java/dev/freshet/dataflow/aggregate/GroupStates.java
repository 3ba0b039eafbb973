package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.order.ValueOrder;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.sort.RunBuilder;
import dev.freshet.columns.sort.Splicer;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.trace.Lookup;
import dev.freshet.dataflow.trace.Matches;
import dev.freshet.dataflow.trace.Spine;
import dev.freshet.dataflow.trace.Trace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a view's {@link Reduction} keeps: a state row for each live group, and its {@link GroupMembers}. In a step, it is
 * shown all the input, then {@link #update}s the groups that the input touched in key order, and then ends the step.
 */
final class GroupStates {
    private final Grouping grouping;
    private final RowOrder probeOrder;
    private final int[] stateColumns;
    private final Spine states;
    private final List<GroupMembers> values = new ArrayList<>();
    private final List<List<Integer>> valueColumns = new ArrayList<>();
    /** Absent where a key has only one spelling. */
    private final @Nullable GroupMembers spellings;

    private RunBuilder retracted;
    private RunBuilder inserted;

    GroupStates(Grouping grouping) {
        RowOrder order = grouping.stateOrder();
        List<Type> keyTypes = grouping.keyTypes();
        this.grouping = grouping;
        this.probeOrder = Lookup.probeOrder(order, keyTypes.size());
        this.stateColumns = Splicer.firstColumns(order.types().size());
        this.states = new Spine(Trace.empty(order));
        this.retracted = new RunBuilder(order);
        this.inserted = new RunBuilder(order);
        boolean oneSpelling =
                keyTypes.stream().allMatch(type -> ValueOrder.of(type).equalMeansIdentical());
        this.spellings = oneSpelling ? null : GroupMembers.spellings(keyTypes);
        for (Extreme extreme : grouping.extremes()) {
            Type type = order.types().get(grouping.extremeColumn(values.size()));
            values.add(GroupMembers.values(type, keyTypes, extreme.greatest()));
            valueColumns.add(grouping.beforeKey(extreme.feed().arguments()));
        }
    }

    List<Spine> spines() {
        List<Spine> spines = new ArrayList<>(List.of(states));
        values.forEach(members -> spines.add(members.spine()));
        if (spellings != null) {
            spines.add(spellings.spine());
        }
        return spines;
    }

    /** NULLs are kept too: they sort last, and so are a group's answer only when they should be. */
    void showRows(Batch input) {
        for (int index = 0; index < values.size(); index++) {
            values.get(index).stage(grouping.extremes().get(index).feed().select(input, valueColumns.get(index)));
        }
    }

    /** Takes note of how many rows came with each spelling of a key. */
    void showKeys(Groups identical, Batch keys) {
        if (spellings != null) {
            long[] counts = new long[keys.size()];
            Arrays.setAll(counts, identical::rowCount);
            spellings.stage(new Batch(keys.columns(), counts, counts.length));
        }
    }

    void endInput() {
        values.forEach(GroupMembers::commit);
        if (spellings != null) {
            spellings.commit();
        }
    }

    /**
     * Adds the changes of some groups to their states.
     *
     * @return the old state rows, retracted, and then the new ones
     */
    List<Batch> update(Groups changes, Step step) {
        Batch keys = changes.copyKeys();
        List<Column> changedExtremes = changes.copyExtremes();
        List<Batch> updates = new ArrayList<>();
        Lookup lookup = new Lookup(states.trace(), probeOrder, keys, stateColumns);
        for (Matches old = lookup.next(); old != null; old = lookup.next()) {
            int[] groups = new int[old.rows().size()];
            Arrays.setAll(groups, old::probe);
            changes.addStates(old.rows(), 0, groups.length, groups);
            updates.add(old.rows().negate());
        }
        step.touch(lookup.visitedRows());
        updates.forEach(retracted::add);
        Batch fresh = withoutEmptyGroups(settle(changes.copyStates(keys), keys, changedExtremes, step), changes);
        inserted.add(fresh);
        updates.add(fresh);
        return updates;
    }

    void endStep() {
        RowOrder order = grouping.stateOrder();
        states.add(Run.merge(order, List.of(retracted.build(), inserted.build())));
        retracted = new RunBuilder(order);
        inserted = new RunBuilder(order);
    }

    /** Replaces what retractions may have made stale: each key's spelling, and the bounds on its mins and maxes. */
    private Batch settle(Batch unsettled, Batch keys, List<Column> changedExtremes, Step step) {
        List<Column> columns = new ArrayList<>(unsettled.columns());
        for (int index = 0; index < values.size(); index++) {
            int column = grouping.extremeColumn(index);
            columns.set(column, settleExtreme(index, keys, columns.get(column), changedExtremes.get(index), step));
        }
        if (spellings != null) {
            Batch spelled = spellings.first(keys, keys, step);
            for (int column = 0; column < spelled.width(); column++) {
                columns.set(column, spelled.column(column));
            }
        }
        return unsettled.withColumns(columns);
    }

    /**
     * Seeks only in the groups where a changed value reaches the bound. In the others the bound is the old min or max,
     * which is still there.
     *
     * @param changed for each group, the min or max of the values that came or left
     */
    private Column settleExtreme(int index, Batch keys, Column bounds, Column changed, Step step) {
        ValueOrder order = grouping.extremeOrder(index);
        int[] reached = new int[keys.size()];
        int count = 0;
        for (int group = 0; group < reached.length; group++) {
            if (!changed.isNull(group) && order.compare(changed, group, bounds, group) == 0) {
                reached[count++] = group;
            }
        }
        if (count == 0) {
            return bounds;
        }
        Batch sought = keys.gather(reached, count);
        List<Column> starts = new ArrayList<>(sought.columns());
        starts.add(bounds.gather(reached, count));
        Column found = values.get(index)
                .first(sought, sought.withColumns(starts), step)
                .column(0);
        ColumnBuilder settled = bounds.newBuilder(keys.size());
        for (int group = 0, next = 0; group < keys.size(); group++) {
            if (next < count && reached[next] == group) {
                settled.append(found, next++);
            } else {
                settled.append(bounds, group);
            }
        }
        return settled.build();
    }

    private Batch withoutEmptyGroups(Batch stateRows, Groups groups) {
        int[] live = new int[stateRows.size()];
        int count = 0;
        for (int group = 0; group < live.length; group++) {
            if (groups.rowCount(group) < 0) {
                throw new IllegalStateException("more rows left a group than had entered it");
            }
            if (groups.rowCount(group) > 0 || grouping.keyTypes().isEmpty()) {
                live[count++] = group;
            }
        }
        return count == live.length ? stateRows : stateRows.gather(live, count);
    }
}
