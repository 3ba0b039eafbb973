package dev.freshet.ingest.source;

import dev.freshet.columns.vector.Batch;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import reactor.core.publisher.Mono;

/** The meters of a source that this process owns. Closing removes them. */
final class SourceMeters implements AutoCloseable {
    private final MeterRegistry registry;
    private final AtomicLong retainedBytes = new AtomicLong();
    private final Counter operations;
    private final Counter snapshotRows;
    private final Counter interruptions;
    private final Timer appends;
    private final Gauge retained;

    SourceMeters(MeterRegistry registry, String sourceName) {
        this.registry = registry;
        Tags tags = Tags.of("source", sourceName);
        operations = Counter.builder("freshet.ingest.operations")
                .description("Operations stored in the change log")
                .tags(tags)
                .register(registry);
        snapshotRows = Counter.builder("freshet.ingest.snapshot.rows")
                .description("Rows read for snapshots")
                .tags(tags)
                .register(registry);
        interruptions = Counter.builder("freshet.ingest.interruptions")
                .description("Times that the stream failed or could not start")
                .tags(tags)
                .register(registry);
        appends = Timer.builder("freshet.ingest.appends")
                .description("Commits to the change log")
                .tags(tags)
                .register(registry);
        retained = Gauge.builder("freshet.ingest.retained.log", retainedBytes, AtomicLong::doubleValue)
                .description("Log that the upstream keeps for the source")
                .baseUnit("bytes")
                .tags(tags)
                .register(registry);
    }

    <T> Mono<T> appending(Map<Long, Batch> batches, Mono<T> append) {
        return Mono.defer(() -> {
            Timer.Sample sample = Timer.start(registry);
            return append.doOnSuccess(result -> {
                sample.stop(appends);
                batches.values().forEach(batch -> operations.increment(batch.size()));
            });
        });
    }

    void copied(int rows) {
        snapshotRows.increment(rows);
    }

    void interrupted() {
        interruptions.increment();
    }

    void retained(long bytes) {
        retainedBytes.set(bytes);
    }

    @Override
    public void close() {
        List.of(operations, snapshotRows, interruptions, appends, retained).forEach(registry::remove);
    }
}
