package dev.freshet.query.view;

import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.View;
import dev.freshet.query.memory.MemoryBudget;
import dev.freshet.query.replica.Replicas;
import dev.freshet.service.lease.LeaseLoop;
import dev.freshet.service.lease.LeaseTiming;
import dev.freshet.service.meters.Meters;
import dev.freshet.service.work.Workers;
import dev.freshet.store.Store;
import java.util.Map;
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
            Meters allMeters) {
        return new LeaseLoop<>(
                store.leases(),
                timing,
                store.catalog().updates().map(ViewConfiguration::byLease),
                (lease, maintained) -> Mono.using(
                        () -> new ViewMeters(allMeters, maintained.view()),
                        meters -> new ViewOwner(store, replicas, workers, memory, lease, maintained, meters).run()));
    }

    private static Map<String, Maintained> byLease(Catalog catalog) {
        return catalog.all(View.class).stream()
                .collect(Collectors.toMap(view -> "view/" + view.id(), view -> Maintained.of(view, catalog)));
    }
}
