package dev.freshet.transform.source;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import reactor.core.publisher.Mono;

/** What a source's owner measures. The meters last as long as it does. */
final class SourceMeters implements AutoCloseable {
    private final MeterRegistry registry;
    private final AtomicLong mirrorBytes = new AtomicLong();
    private final Counter operations;
    private final Timer commits;
    private final Gauge memory;

    SourceMeters(MeterRegistry registry, String sourceName) {
        this.registry = registry;
        operations = Counter.builder("freshet.transform.operations")
                .description("Operations of the change log applied to mirrors")
                .tag("source", sourceName)
                .register(registry);
        commits = Timer.builder("freshet.transform.commits")
                .description("Commits of mirrors and subsources")
                .tag("source", sourceName)
                .register(registry);
        memory = Gauge.builder("freshet.transform.mirror.memory", mirrorBytes::get)
                .description("Heap that the source's mirrors and uncommitted changes hold")
                .baseUnit("bytes")
                .tag("source", sourceName)
                .register(registry);
    }

    void applied(int operationCount) {
        operations.increment(operationCount);
    }

    void holding(long bytes) {
        mirrorBytes.set(bytes);
    }

    <T> Mono<T> timeCommit(Mono<T> commit) {
        return commit.timed().map(timed -> {
            commits.record(timed.elapsedSinceSubscription());
            return timed.get();
        });
    }

    @Override
    public void close() {
        List.of(operations, commits, memory).forEach(registry::remove);
    }
}
