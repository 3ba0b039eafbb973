package dev.freshet.dataflow.join;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.operator.Rows;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.trace.Lookup;
import dev.freshet.dataflow.trace.Matches;
import dev.freshet.dataflow.trace.Quota;
import dev.freshet.dataflow.trace.Trace;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the rows whose key starts with a probe. */
final class KeyFinder implements Finder {
    private final List<Integer> keyPositions;
    private final RowOrder probeOrder;

    /** @param keyPositions which of a probe's columns each of the first columns of the trace's key must equal */
    KeyFinder(RowOrder order, List<Integer> keyPositions) {
        this.keyPositions = keyPositions;
        this.probeOrder = Lookup.probeOrder(order, keyPositions.size());
    }

    /** For probes that hold the whole key, in its order. */
    KeyFinder(RowOrder order) {
        this(order, IntStream.range(0, order.key().size()).boxed().toList());
    }

    @Override
    public Rows find(Trace trace, int[] columns, Batch probes, Quota quota, Step step) {
        Lookup lookup = new Lookup(trace, probeOrder, probes.project(keyPositions), columns).within(quota);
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
                long[] tags = new long[matches.rows().size()];
                Arrays.setAll(tags, matches::probe);
                return Batches.tag(matches.rows(), LongColumn.of(tags));
            }
        };
    }
}
