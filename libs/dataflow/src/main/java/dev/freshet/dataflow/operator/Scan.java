package dev.freshet.dataflow.operator;

import dev.freshet.columns.vector.Batch;
import java.util.Iterator;

/** A stored relation's changes. */
public final class Scan implements Operator {
    private final long relation;

    public Scan(long relation) {
        this.relation = relation;
    }

    @Override
    public Rows open(Step step) {
        return counted(step.relations().changes(relation).scan(), step);
    }

    @Override
    public long estimatedRows(Step step) {
        return step.relations().changes(relation).size();
    }

    public static Rows counted(Iterator<Batch> batches, Step step) {
        return () -> {
            if (!batches.hasNext()) {
                return null;
            }
            Batch batch = batches.next();
            step.touch(batch.size());
            return batch;
        };
    }
}
