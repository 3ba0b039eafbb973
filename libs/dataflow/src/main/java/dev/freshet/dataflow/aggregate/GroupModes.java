package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.SortKey;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.Column;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.operator.Wiring;
import dev.freshet.dataflow.plan.Aggregate;
import dev.freshet.dataflow.plan.Plan;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** For {@code mode}: each value of each group, then the key, then the value's count, with the most frequent first. */
final class GroupModes implements GroupRows {
    private final Feed feed;
    private final List<Integer> columns;
    private final Reduction counting;
    private final Versions counts;
    private Reduction.@Nullable Pass pass;

    GroupModes(Aggregate aggregate, Grouping grouping, Wiring wiring) {
        Plan.Reduce plan = grouping.byValues(aggregate.arguments(), List.of(Aggregate.COUNT_ROWS));
        feed = Feed.of(aggregate);
        columns = grouping.beforeKey(aggregate.arguments());
        counting = new Reduction(plan, wiring);
        List<SortKey> keys = grouping.byKeyAfter(
                1,
                new SortKey(columns.size(), true, false),
                aggregate.order().get(0).remap(column -> 0));
        counts = new Versions(RowOrder.ofSortKeys(plan.types(), keys), wiring);
    }

    @Override
    public void begin(Step step) {
        counts.begin(step);
        pass = counting.begin(step);
    }

    @Override
    public void stage(Batch input) {
        Objects.requireNonNull(pass).add(feed.selectPresent(input, columns));
    }

    @Override
    public void commit(Step step) {
        step.drain(Objects.requireNonNull(pass).finish(), counts::stage);
        pass = null;
        counts.commit();
    }

    @Override
    public Results.Reader reader(Batch keys, Step step) {
        Column modes = GroupMembers.first(counts.of(keys), 1, keys, keys, step).column(0);
        return (group, out) -> out.append(modes, group);
    }

    @Override
    public void end() {
        counts.end();
    }
}
