package dev.freshet.flink.job;

import static java.util.Objects.requireNonNull;

import dev.freshet.dataflow.partition.Scans;
import dev.freshet.flink.spec.JobSpec;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.Skipping;
import dev.freshet.store.collection.TimedDelta;
import org.jspecify.annotations.Nullable;

/** Fetches and decodes its share of the inputs' frames, and runs the operators that need no state on them. */
final class ReadOperator extends JobOperator<Share> {
    private transient @Nullable Scans scans;
    private transient @Nullable Catalog catalog;

    ReadOperator(JobSpec spec) {
        super(spec);
    }

    @Override
    public void open() throws Exception {
        super.open();
        scans = new Scans(spec.plan(), subtask(), memory(), outlet());
        catalog = store().catalog().current().block();
    }

    @Override
    void accept(Share share) {
        Relation input =
                requireNonNull(catalog).get(Relation.class, share.frame().collectionId());
        for (TimedDelta part :
                requireNonNull(store().frames().read(input, share.frame()).block())) {
            requireNonNull(scans)
                    .accept(input.id(), Math.max(part.time(), share.start()), Skipping.apply(input, part.delta()));
        }
    }

    /** It holds nothing back. */
    @Override
    void advance(long through) {}
}
