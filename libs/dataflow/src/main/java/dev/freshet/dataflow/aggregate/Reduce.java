package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.sort.KeyBound;
import dev.freshet.columns.sort.RunBuilder;
import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.operator.Mapping;
import dev.freshet.dataflow.operator.Operator;
import dev.freshet.dataflow.operator.Rows;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.operator.Wiring;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.trace.Pulled;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Groups and aggregates. A step's input is first hashed into partial states, which are sorted and then combined by key.
 * For a read those are the answer; for a view they are added to the states that it keeps.
 */
public final class Reduce implements Operator {
    private final Operator input;
    private final Grouping grouping;
    /** Absent in a read. */
    private final @Nullable GroupStates kept;

    private Reduce(Operator input, Grouping grouping, @Nullable GroupStates kept) {
        this.input = input;
        this.grouping = grouping;
        this.kept = kept;
    }

    public static Operator compile(Plan.Reduce reduce, Wiring wiring) {
        Grouping grouping = new Grouping(reduce);
        GroupStates kept = wiring.maintained() ? new GroupStates(grouping) : null;
        if (kept != null) {
            kept.spines().forEach(wiring::keep);
        }
        return new Reduce(wiring.compile(reduce.input()), grouping, kept);
    }

    @Override
    public Rows open(Step step) {
        Combiner combiner = new Combiner(partialStates(step).iterator());
        Rows states = Rows.concat(new Pulled<>(combiner::next), groups -> {
            step.touch(groups.size());
            List<Batch> updates =
                    kept == null ? List.of(groups.copyStates(groups.copyKeys())) : kept.update(groups, step);
            return Rows.of(updates.iterator());
        });
        return Mapping.over(states, (batch, unused) -> step.accept(grouping.results(batch)), step);
    }

    @Override
    public long estimatedRows(Step step) {
        return grouping.keyTypes().isEmpty() ? 1 : input.estimatedRows(step);
    }

    private List<Batch> partialStates(Step step) {
        RunBuilder partials = step.newRun(grouping.stateOrder());
        if (grouping.keyTypes().isEmpty() && step.mode() != Step.Mode.CHANGE) {
            // The one group exists before it has any row.
            Groups only = new Groups(grouping);
            only.newGroup(KeyBound.NONE.key(), 0);
            flush(only, partials);
        }
        GroupTable table = null;
        Rows rows = input.open(step);
        for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
            step.touch(batch.size());
            table = table == null ? new GroupTable(grouping) : table;
            table.add(batch);
            if (kept != null) {
                kept.showRows(batch);
            }
            if (table.isFull()) {
                flush(table.groups(), partials);
                table = null;
            }
        }
        if (table != null) {
            flush(table.groups(), partials);
        }
        if (kept != null) {
            kept.endInput();
        }
        return partials.build().batches();
    }

    private void flush(Groups groups, RunBuilder partials) {
        Batch keys = groups.copyKeys();
        partials.add(groups.copyStates(keys));
        if (kept != null) {
            kept.showKeys(groups, keys);
        }
    }

    /** Combines sorted partial states, about a batch of groups at a time. A group's key is its first partial's. */
    private final class Combiner {
        private final Iterator<Batch> partials;
        private @Nullable Batch batch;
        private int position;

        Combiner(Iterator<Batch> partials) {
            this.partials = partials;
            this.batch = partials.hasNext() ? partials.next() : null;
        }

        @Nullable
        Groups next() {
            if (batch == null) {
                if (kept != null) {
                    kept.endStep();
                }
                return null;
            }
            Groups groups = new Groups(grouping);
            // The last group may go on in later batches.
            for (boolean open = true; batch != null && combine(batch, groups, open); open = false) {
                batch = partials.hasNext() ? partials.next() : null;
                position = 0;
            }
            return groups;
        }

        /** Returns whether it used the batch up. Unless {@code open}, it stops at a new key. */
        private boolean combine(Batch states, Groups groups, boolean open) {
            int[] rowGroups = new int[states.size()];
            int from = position;
            for (; position < states.size(); position++) {
                if (groups.size() == 0 || !groups.hasKey(groups.size() - 1, states, position)) {
                    if (!open) {
                        break;
                    }
                    groups.newGroup(states, position);
                }
                rowGroups[position] = groups.size() - 1;
            }
            groups.addStates(states, from, position, rowGroups);
            return position == states.size();
        }
    }
}
