package dev.freshet.query;

import dev.freshet.query.feed.FeedConfiguration;
import dev.freshet.query.http.HttpConfiguration;
import dev.freshet.query.memory.MemoryBudget;
import dev.freshet.query.read.Reads;
import dev.freshet.query.read.RelationMeters;
import dev.freshet.query.replica.Replicas;
import dev.freshet.query.verify.Verifier;
import dev.freshet.query.view.ViewConfiguration;
import dev.freshet.service.api.CatalogApi;
import dev.freshet.service.api.IngestApi;
import dev.freshet.service.api.TransformApi;
import dev.freshet.service.meters.Meters;
import dev.freshet.service.meters.Metric;
import dev.freshet.service.settings.MemorySettings;
import dev.freshet.service.work.Workers;
import dev.freshet.store.Store;
import dev.freshet.store.spill.DiskPager;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import reactor.core.Disposable;

/** The query service's beans. It needs a {@code CatalogApi}, an {@link IngestApi} and a {@link TransformApi}. */
@Configuration(proxyBeanMethods = false)
@Import({FeedConfiguration.class, HttpConfiguration.class, ViewConfiguration.class})
public class QueryConfiguration {
    private static final int CORES = Math.max(2, Runtime.getRuntime().availableProcessors());
    private static final int WAITING_REPLICA_TASKS = 10_000;
    private static final int WAITING_READS = 1_000;

    @Bean(defaultCandidate = false)
    Workers replicaWorkers() {
        return new Workers("replica", CORES, WAITING_REPLICA_TASKS);
    }

    /** More than there are cores, so that a few long reads slow the short ones and do not stop them. */
    @Bean(defaultCandidate = false)
    Workers readWorkers() {
        return new Workers("read", 2 * CORES, WAITING_READS);
    }

    @Bean
    Replicas replicas(Store store, @Qualifier("replicaWorkers") Workers workers) {
        return new Replicas(store, workers);
    }

    @Bean
    DisposableBean replicaUpkeep(Replicas replicas) {
        Disposable following = replicas.keepCurrent().subscribe();
        return following::dispose;
    }

    @Bean
    MemoryBudget memoryBudget(MemorySettings settings, DiskPager pager, Replicas replicas) {
        return MemoryBudget.of(
                settings,
                pager,
                () -> replicas.retainedBytesById().values().stream()
                        .mapToLong(Long::longValue)
                        .sum());
    }

    @Bean
    Verifier verifier(
            Store store,
            CatalogApi catalog,
            Replicas replicas,
            MemoryBudget memory,
            @Qualifier("readWorkers") Workers workers) {
        return new Verifier(store, catalog, replicas, workers, memory);
    }

    @Bean
    RelationMeters relationMeters(Meters meters, Store store, Replicas replicas) {
        return new RelationMeters(meters, store, replicas);
    }

    @Bean
    SmartInitializingSingleton workerMeters(Meters meters, ListableBeanFactory beans) {
        Meters.Scope scope = meters.open();
        return () -> beans.getBeansOfType(Workers.class)
                .values()
                .forEach(pool -> scope.watch(Metric.QUERY_WAITING_TASKS.of(pool.name()), pool::waitingCount));
    }

    @Bean
    DisposableBean meterUpkeep(RelationMeters meters) {
        Disposable following = meters.keepCurrent().subscribe();
        return following::dispose;
    }

    @Bean
    Reads reads(
            Store store,
            RelationMeters meters,
            Replicas replicas,
            IngestApi ingest,
            TransformApi transform,
            CatalogApi catalog,
            MemoryBudget memory,
            @Qualifier("readWorkers") Workers workers) {
        return new Reads(store, replicas, ingest, transform, catalog, workers, memory, meters);
    }

    @Bean
    DisposableBean plannerWarmUp(Reads reads) {
        Disposable warming = reads.warmUp().subscribe();
        return warming::dispose;
    }
}
