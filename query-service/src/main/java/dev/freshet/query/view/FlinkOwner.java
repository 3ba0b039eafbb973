package dev.freshet.query.view;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.dataflow.partition.PartitionedPlan;
import dev.freshet.flink.cluster.JobKeeper;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.View;
import dev.freshet.service.work.Workers;
import dev.freshet.store.Store;
import dev.freshet.store.collection.CollectionStatistics;
import dev.freshet.store.lease.Lease;
import java.util.Map;
import reactor.core.publisher.Mono;

/** Plans the views that run on Flink, and keeps a job going for each. This process loads none of their inputs. */
record FlinkOwner(Store store, Workers workers, JobKeeper keeper) {
    /** For a {@link Tenure}. It ends only by failing. */
    Mono<Void> maintain(Lease lease, Maintained maintained) {
        long id = maintained.view().id();
        // By then its inputs have their sizes, which the order of its joins depends on.
        return store.timeline()
                .updates(frontiers -> frontiers.canStart(maintained.view()))
                .concatMap(
                        frontiers -> store.catalog().at(frontiers.catalogTime()).filter(maintained::isIn), 0)
                .next()
                .flatMap(catalog -> store.collections()
                        .statistics()
                        .flatMap(sizes -> workers.call(() -> plan(catalog.get(View.class, id), catalog, sizes)))
                        .flatMap(plan -> keeper.keep(lease, catalog.get(View.class, id), catalog, plan)));
    }

    private static PartitionedPlan plan(View view, Catalog catalog, Map<Long, CollectionStatistics> sizes) {
        return PartitionedPlan.of(
                Computation.plan(view, catalog, sizes),
                RowOrder.of(view.types(), view.key()),
                view.runner().parallelism());
    }
}
