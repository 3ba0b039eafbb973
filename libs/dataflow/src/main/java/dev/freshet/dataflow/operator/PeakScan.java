package dev.freshet.dataflow.operator;

import dev.freshet.columns.order.ValueOrder;
import dev.freshet.columns.sort.Chunk;
import dev.freshet.columns.sort.Extent;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.Column;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.trace.Trace;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * For a read's {@code min} or {@code max}: some rows of a chain over a relation, among which is the one with the extreme.
 * It reads the chunks that reach furthest, and twice as many each time that their rows turn out deleted or filtered.
 */
final class PeakScan implements Operator {
    private final long relation;
    private final List<Integer> arrangement;
    private final int column;
    private final int peak;
    private final ValueOrder order;
    private final Pipeline pipeline;

    PeakScan(Plan.Get get, List<Integer> arrangement, int column, boolean greatest, Pipeline pipeline) {
        this.relation = get.relation();
        this.arrangement = arrangement;
        this.column = column;
        this.peak = greatest ? Extent.GREATEST : Extent.LEAST;
        this.order = ValueOrder.of(get.types().get(column));
        this.pipeline = pipeline;
    }

    @Override
    public Rows open(Step step) {
        Trace trace = step.relations().after(relation, arrangement);
        Map<Chunk, Column> bounds = bounds(trace, step);
        List<Column> furthestFirst = bounds.values().stream()
                .sorted((one, other) -> compare(other, peak, one))
                .toList();
        for (int taken = 1; taken / 2 < furthestFirst.size(); taken *= 2) {
            Column mark = furthestFirst.get(Math.min(taken, furthestFirst.size()) - 1);
            // With every chunk taken, no row lacks what cancels it.
            boolean whole = taken >= furthestFirst.size();
            Rows scanned = Scan.counted(
                    relation,
                    trace.retain(chunk -> bounds.containsKey(chunk) && compare(bounds.get(chunk), peak, mark) >= 0)
                            .scan(),
                    step);
            Rows found = Mapping.over(
                    scanned, (batch, unused) -> pipeline.apply(reaching(batch, whole ? null : mark), step), step);
            Batch first = found.next();
            if (first != null) {
                boolean unbeatable = taken == 1 && !whole && order.equalMeansIdentical();
                return Rows.concat(
                        List.of(Rows.of(List.of(first).iterator()), unbeatable ? Rows.NONE : found)
                                .iterator(),
                        rows -> rows);
            }
            if (whole) {
                break;
            }
        }
        return Rows.NONE;
    }

    @Override
    public long estimatedRows(Step step) {
        return 1;
    }

    /** The rows that have a value, at least as far out as the mark's. */
    private Batch reaching(Batch batch, @Nullable Column mark) {
        int[] rows = IntStream.range(0, batch.size())
                .filter(row -> !batch.column(column).isNull(row)
                        && (mark == null || compare(batch.column(column), row, mark) >= 0))
                .toArray();
        return batch.gather(rows, rows.length);
    }

    /** The bounds of each chunk that has a value. */
    private Map<Chunk, Column> bounds(Trace trace, Step step) {
        Map<Chunk, Column> bounds = new HashMap<>();
        long[] bytes = {0};
        step.hold(() -> bytes[0]);
        for (Run run : trace.runs()) {
            for (Chunk chunk : run.chunks()) {
                Extent extent = chunk.extent(column, order);
                if (extent.hasValue()) {
                    bounds.put(chunk, extent.bounds());
                    bytes[0] += extent.bounds().retainedBytes();
                }
                step.touch(1);
            }
        }
        return bounds;
    }

    /** Positive if a value lies further out than a chunk's bounds. */
    private int compare(Column values, int row, Column bounds) {
        int sign = Integer.signum(order.compare(values, row, bounds, peak));
        return peak == Extent.GREATEST ? sign : -sign;
    }
}
