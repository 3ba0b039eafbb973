package dev.freshet.dataflow.operator;

import dev.freshet.columns.sort.Chunk;
import dev.freshet.columns.vector.Batch;
import java.util.Iterator;
import java.util.function.Predicate;

/** A stored relation's changes. */
public final class Scan implements Operator {
    private final long relation;
    private final Predicate<Chunk> chunks;

    public Scan(long relation) {
        this(relation, ChunkFilter.ALL);
    }

    Scan(long relation, Predicate<Chunk> chunks) {
        this.chunks = chunks;
        this.relation = relation;
    }

    @Override
    public Rows open(Step step) {
        return counted(
                relation,
                ChunkFilter.apply(chunks, step.relations().changes(relation)).scan(),
                step);
    }

    @Override
    public long estimatedRows(Step step) {
        return step.relations().changes(relation).size();
    }

    public static Rows counted(long relation, Iterator<Batch> batches, Step step) {
        return () -> {
            if (!batches.hasNext()) {
                return null;
            }
            Batch batch = batches.next();
            step.scanned(relation, batch.size());
            return batch;
        };
    }
}
