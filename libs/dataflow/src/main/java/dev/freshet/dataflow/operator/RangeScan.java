package dev.freshet.dataflow.operator;

import dev.freshet.columns.sort.Chunk;
import dev.freshet.dataflow.trace.Trace;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;

/** For a read: some ranges of one of a relation's arrangements, in its order or against it. */
final class RangeScan implements Operator {
    private final long relation;
    private final List<Integer> key;
    private final List<KeyRange> ranges;
    private final boolean backward;
    private final Predicate<Chunk> chunks;

    RangeScan(long relation, List<Integer> key, List<KeyRange> ranges, boolean backward, Predicate<Chunk> chunks) {
        this.chunks = chunks;
        this.relation = relation;
        this.key = key;
        this.ranges = new ArrayList<>(ranges);
        if (backward) {
            Collections.reverse(this.ranges);
        }
        this.backward = backward;
    }

    @Override
    public Rows open(Step step) {
        return Rows.concat(ranges.iterator(), range -> {
            Trace rows = ChunkFilter.apply(chunks, rows(range, step));
            return Scan.counted(relation, backward ? rows.scanBackward() : rows.scan(), step);
        });
    }

    @Override
    public long estimatedRows(Step step) {
        return ranges.stream().mapToLong(range -> rows(range, step).size()).sum();
    }

    private Trace rows(KeyRange range, Step step) {
        return step.relations().after(relation, key).slice(range.lower(), range.upper());
    }
}
