package dev.freshet.dataflow.join;

import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.operator.Rows;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.trace.Lookup;
import dev.freshet.dataflow.trace.Matches;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One side of a join at one moment. */
@FunctionalInterface
interface KeyedRows {
    /**
     * The side's rows for each probe, with one more column at the end: the position of that probe.
     *
     * @param keys a column for each of the join's keys
     */
    Rows find(Batch keys);

    /** What a lookup finds, in the form that {@link #find} gives. */
    static Rows tagged(Lookup lookup, Step step) {
        return new Rows() {
            private long countedRows;

            @Override
            public @Nullable Batch next() {
                Matches matches = lookup.next();
                step.touch(lookup.visitedRows() - countedRows);
                countedRows = lookup.visitedRows();
                if (matches == null) {
                    return null;
                }
                long[] probes = new long[matches.rows().size()];
                for (int row = 0; row < probes.length; row++) {
                    probes[row] = matches.probe(row);
                }
                List<Column> columns = new ArrayList<>(matches.rows().columns());
                columns.add(LongColumn.of(probes));
                return matches.rows().withColumns(columns);
            }
        };
    }
}
