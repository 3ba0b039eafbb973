package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.sort.KeyBound;
import dev.freshet.columns.sort.RunBuilder;
import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.operator.Mapping;
import dev.freshet.dataflow.operator.Rows;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.operator.Wiring;
import dev.freshet.dataflow.plan.Aggregate;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.trace.Pulled;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The work of a {@link Reduce}. A step's input is first hashed into partial states, which are sorted and then combined by
 * key. For a read those are the answer; for a view they are added to the states that it keeps. The values of a DISTINCT
 * aggregate first go through a reduction of their own, by value and key.
 */
final class Reduction {
    private final Grouping grouping;
    /** Absent in a read. */
    private final @Nullable GroupStates kept;

    private final Map<Feed, Reduction> distinctFeeds = new LinkedHashMap<>();
    private final Map<Aggregate, GroupRows> sorted = new LinkedHashMap<>();
    private final Results results;

    Reduction(Plan.Reduce plan, Wiring wiring) {
        grouping = new Grouping(plan);
        kept = wiring.maintained() ? new GroupStates(grouping) : null;
        if (kept != null) {
            kept.spines().forEach(wiring::keep);
        }
        for (Accumulation accumulation : grouping.accumulations()) {
            if (accumulation.feed().distinct()) {
                distinctFeeds.computeIfAbsent(
                        accumulation.feed(),
                        feed -> new Reduction(grouping.byValues(feed.arguments(), List.of()), wiring));
            }
        }
        for (Aggregate aggregate : plan.aggregates()) {
            sorted.computeIfAbsent(aggregate, absent -> GroupRows.of(aggregate, grouping, wiring));
        }
        results = new Results(plan, grouping, sorted);
    }

    Pass begin(Step step) {
        return new Pass(step);
    }

    /** One step, which is given all its input and then finished. */
    final class Pass {
        private final Step step;
        private final RunBuilder partials;
        private final Map<Feed, Pass> distinctPasses = new LinkedHashMap<>();
        private @Nullable GroupTable table;

        private Pass(Step step) {
            this.step = step;
            this.partials = step.newRun(grouping.stateOrder());
            distinctFeeds.forEach((feed, values) -> distinctPasses.put(feed, values.begin(step)));
            sorted.values().forEach(rows -> rows.begin(step));
            if (grouping.keyTypes().isEmpty() && step.mode() != Step.Mode.CHANGE) {
                // The one group exists before it has any row.
                Groups only = new Groups(grouping);
                only.newGroup(KeyBound.NONE.key(), 0);
                flush(only);
            }
        }

        void add(Batch rows) {
            if (rows.isEmpty()) {
                return;
            }
            tableWithRoom().add(rows);
            if (kept != null) {
                kept.showRows(rows);
            }
            distinctPasses.forEach((feed, pass) -> pass.add(feed.select(rows, grouping.beforeKey(feed.arguments()))));
            sorted.values().forEach(each -> each.stage(rows));
        }

        /** How the output changes. */
        Rows finish() {
            distinctPasses.forEach((feed, pass) ->
                    step.drain(pass.finish(), values -> tableWithRoom().addDistinct(feed, values)));
            if (table != null) {
                flush(table.groups());
                table = null;
            }
            if (kept != null) {
                kept.endInput();
            }
            sorted.values().forEach(rows -> rows.commit(step));
            Combiner combiner = new Combiner(partials.build().batches().iterator());
            Rows states = Rows.concat(new Pulled<>(combiner::next), groups -> {
                step.touch(groups.size());
                List<Batch> updates =
                        kept == null ? List.of(groups.copyStates(groups.copyKeys())) : kept.update(groups, step);
                return Rows.of(updates.iterator());
            });
            return Mapping.over(states, results::of, step);
        }

        private GroupTable tableWithRoom() {
            if (table != null && table.isFull()) {
                flush(table.groups());
                table = null;
            }
            table = table == null ? new GroupTable(grouping) : table;
            return table;
        }

        private void flush(Groups groups) {
            Batch keys = groups.copyKeys();
            partials.add(groups.copyStates(keys));
            if (kept != null) {
                kept.showKeys(groups, keys);
            }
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
                sorted.values().forEach(GroupRows::end);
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
