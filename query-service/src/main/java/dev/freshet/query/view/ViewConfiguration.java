package dev.freshet.query.view;

import dev.freshet.flink.cluster.FlinkCluster;
import dev.freshet.flink.cluster.JobKeeper;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.View;
import dev.freshet.query.memory.MemoryBudget;
import dev.freshet.query.replica.Replicas;
import dev.freshet.service.lease.LeaseLoop;
import dev.freshet.service.lease.LeaseTiming;
import dev.freshet.service.meters.Meters;
import dev.freshet.service.settings.FlinkSettings;
import dev.freshet.service.settings.Settings;
import dev.freshet.service.work.Workers;
import dev.freshet.store.Store;
import dev.freshet.store.s3.BlobSettings;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import reactor.core.publisher.Mono;

/** The beans that maintain views. They need the process's {@link Replicas}. */
@Configuration(proxyBeanMethods = false)
public class ViewConfiguration {
    /** Far more than there are cores, so that a few slow views do not make the others queue. */
    private static final int THREADS = 32;

    /** A view has one piece of work waiting at most. */
    private static final int QUEUE_LENGTH = 100_000;

    @Bean(defaultCandidate = false)
    Workers viewWorkers() {
        return new Workers("view", THREADS, QUEUE_LENGTH);
    }

    @Bean
    LeaseLoop<Maintained> viewOwners(
            Store store,
            LeaseTiming timing,
            Replicas replicas,
            @Qualifier("viewWorkers") Workers workers,
            MemoryBudget memory,
            Meters allMeters,
            Settings settings,
            BlobSettings blobs,
            FlinkSettings flink) {
        FlinkOwner onFlink = new FlinkOwner(
                store,
                workers,
                new JobKeeper(
                        store,
                        new FlinkCluster(flink.flinkUrl()),
                        Objects.requireNonNullElseGet(flink.flinkStore(), settings::requireStore),
                        blobs));
        return new LeaseLoop<>(
                store.leases(),
                timing,
                store.catalog().updates().map(ViewConfiguration::byLease),
                (lease, maintained) -> new Tenure(
                                store, lease, maintained.view().id())
                        .run(
                                maintained.view().runner().onFlink()
                                        ? onFlink.maintain(lease, maintained)
                                        : Mono.using(
                                                () -> new ViewMeters(allMeters, maintained.view()),
                                                meters -> new ViewOwner(
                                                                store,
                                                                replicas,
                                                                workers,
                                                                memory,
                                                                lease,
                                                                maintained,
                                                                meters)
                                                        .maintain())));
    }

    private static Map<String, Maintained> byLease(Catalog catalog) {
        return catalog.all(View.class).stream()
                .collect(Collectors.toMap(view -> "view/" + view.id(), view -> Maintained.of(view, catalog)));
    }
}
