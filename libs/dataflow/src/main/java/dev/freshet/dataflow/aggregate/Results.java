package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.error.RowError;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.plan.Aggregate;
import dev.freshet.dataflow.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Reads a reduction's output from its state rows. */
final class Results {
    /** Appends one aggregate of one group after another, or fails for a group and appends nothing. */
    interface Reader {
        /** Comes before each {@link #append}, to do the work that may be stopped. */
        default void prepare(int group) {}

        void append(int group, ColumnBuilder out);
    }

    private final Grouping grouping;
    private final List<Aggregate> aggregates;
    private final List<Type> types;
    private final int[] accumulations;
    private final Map<Aggregate, GroupRows> sorted;

    Results(Plan.Reduce plan, Grouping grouping, Map<Aggregate, GroupRows> sorted) {
        this.grouping = grouping;
        this.aggregates = plan.aggregates();
        this.types = plan.types();
        this.accumulations =
                aggregates.stream().mapToInt(grouping::accumulationOf).toArray();
        this.sorted = sorted;
    }

    /**
     * The output row of each state row, with the same diff. A group that fails has its first error instead.
     *
     * @param states in key order, and either all retracted or all new
     */
    Batch of(Batch states, Step step) {
        Batch keys = states.withColumns(
                states.columns().subList(0, grouping.keyTypes().size()));
        if (aggregates.isEmpty() || states.isEmpty()) {
            return keys;
        }
        Groups groups = new Groups(grouping);
        groups.addEach(states);
        boolean[] failed = new boolean[states.size()];
        List<Column> columns = new ArrayList<>(keys.columns());
        for (int index = 0; index < aggregates.size(); index++) {
            Reader reader = reader(index, states, keys, groups, step);
            ColumnBuilder results = ColumnBuilder.of(types.get(columns.size()).layout(), states.size());
            for (int group = 0; group < failed.length; group++) {
                // Outside the try, since a step that is stopped is no error of a row.
                reader.prepare(group);
                try {
                    reader.append(group, results);
                } catch (FreshetException failure) {
                    results.appendNull();
                    step.fail(RowError.of(failure), failed[group] ? 0 : states.diff(group));
                    failed[group] = true;
                }
            }
            columns.add(results.build());
        }
        int[] survivors = IntStream.range(0, failed.length)
                .filter(group -> !failed[group])
                .toArray();
        Batch rows = states.withColumns(columns);
        return survivors.length == failed.length ? rows : rows.gather(survivors, survivors.length);
    }

    private Reader reader(int index, Batch states, Batch keys, Groups groups, Step step) {
        Aggregate aggregate = aggregates.get(index);
        int accumulation = accumulations[index];
        GroupRows rows = sorted.get(aggregate);
        if (rows != null) {
            return rows.reader(keys, step);
        }
        Extreme extreme = Extreme.of(aggregate);
        if (extreme == null) {
            return (group, out) -> groups.appendResult(aggregate.function(), accumulation, group, out);
        }
        Column values = states.column(grouping.extremeColumn(grouping.extremes().indexOf(extreme)));
        return (group, out) -> out.append(values, group);
    }
}
