package dev.freshet.query.feed;

import dev.freshet.query.memory.MemoryBudget;
import dev.freshet.query.read.Reads;
import dev.freshet.query.replica.Replicas;
import dev.freshet.service.limits.Limits;
import dev.freshet.service.meters.Meters;
import dev.freshet.service.meters.Metric;
import dev.freshet.service.work.Workers;
import dev.freshet.store.Store;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The beans that serve change feeds. */
@Configuration(proxyBeanMethods = false)
public class FeedConfiguration {
    /** A subscriber or a broadcast has one piece of work waiting at most. */
    private static final int QUEUE_LENGTH = 100_000;

    private static final long SHARED_BYTES =
            Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 16);

    @Bean(defaultCandidate = false)
    Workers feedWorkers() {
        return new Workers("feed", 2 * Runtime.getRuntime().availableProcessors(), QUEUE_LENGTH);
    }

    @Bean(defaultCandidate = false)
    Workers broadcastWorkers() {
        return new Workers("broadcast", 2 * Runtime.getRuntime().availableProcessors(), QUEUE_LENGTH);
    }

    /** Broadcasts have workers of their own, so that they never queue behind subscribers that are catching up. */
    @Bean
    Feeds feeds(
            Store store,
            Reads reads,
            Replicas replicas,
            @Qualifier("feedWorkers") Workers workers,
            @Qualifier("broadcastWorkers") Workers broadcastWorkers,
            MemoryBudget memory,
            Limits limits,
            Meters meters) {
        Feeds feeds = new Feeds(
                store,
                reads,
                replicas,
                workers,
                broadcastWorkers,
                memory,
                new Feeds.Limits(limits.clientTimeout(), SHARED_BYTES));
        meters.open().watch(Metric.FEED_SUBSCRIBERS.of(), feeds::subscriberCount);
        return feeds;
    }
}
