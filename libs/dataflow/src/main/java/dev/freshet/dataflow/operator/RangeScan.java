package dev.freshet.dataflow.operator;

import dev.freshet.dataflow.trace.Trace;
import java.util.List;

/** For a read: a range of one of a relation's arrangements, in its order or against it. */
final class RangeScan implements Operator {
    private final long relation;
    private final List<Integer> key;
    private final KeyRange range;
    private final boolean backward;

    RangeScan(long relation, List<Integer> key, KeyRange range, boolean backward) {
        this.relation = relation;
        this.key = key;
        this.range = range;
        this.backward = backward;
    }

    @Override
    public Rows open(Step step) {
        Trace rows = rows(step);
        return Scan.counted(backward ? rows.scanBackward() : rows.scan(), step);
    }

    @Override
    public long estimatedRows(Step step) {
        return rows(step).size();
    }

    private Trace rows(Step step) {
        return step.relations().after(relation, key).slice(range.lower(), range.upper());
    }
}
