package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.plan.Aggregate;
import java.util.List;
import java.util.stream.IntStream;

/** What reaches an aggregate: some columns of the rows that pass its filter, perhaps with each value only once. */
record Feed(List<Integer> arguments, int filter, boolean distinct) {
    static Feed of(Aggregate aggregate) {
        return new Feed(aggregate.arguments(), aggregate.filter(), aggregate.distinct());
    }

    /** For counting the rows that pass a filter. The filter's column serves as the argument, as it is not NULL there. */
    static Feed ofRows(int filter) {
        return new Feed(List.of(filter), filter, false);
    }

    boolean passes(Batch rows, int row) {
        return filter == Aggregate.NO_FILTER
                || (!rows.column(filter).isNull(row) && ((LongColumn) rows.column(filter)).get(row) != 0);
    }

    /** Some columns of the rows that pass. */
    Batch select(Batch rows, List<Integer> columns) {
        if (filter == Aggregate.NO_FILTER) {
            return rows.project(columns);
        }
        int[] passing = new int[rows.size()];
        int count = 0;
        for (int row = 0; row < passing.length; row++) {
            passing[count] = row;
            count += passes(rows, row) ? 1 : 0;
        }
        return rows.project(columns).gather(passing, count);
    }

    /** As {@link #select}, without the rows in which the first of the columns is NULL. */
    Batch selectPresent(Batch rows, List<Integer> columns) {
        Batch selected = select(rows, columns);
        Column values = selected.column(0);
        int[] present = IntStream.range(0, selected.size())
                .filter(row -> !values.isNull(row))
                .toArray();
        return present.length == selected.size() ? selected : selected.gather(present, present.length);
    }

    /** The groups of the rows that pass, given those of all. */
    int[] selectGroups(Batch rows, int[] groups) {
        if (filter == Aggregate.NO_FILTER) {
            return groups;
        }
        int[] selected = new int[rows.size()];
        for (int row = 0, count = 0; row < selected.length; row++) {
            selected[count] = groups[row];
            count += passes(rows, row) ? 1 : 0;
        }
        return selected;
    }
}
