package dev.freshet.ingest.source;

import dev.freshet.columns.vector.Batch;
import dev.freshet.service.meters.Meters;
import dev.freshet.service.meters.Metric;
import java.util.Map;
import java.util.stream.Stream;
import reactor.core.publisher.Mono;

/** The meters of a source that this process owns. Closing removes them. */
final class SourceMeters implements AutoCloseable {
    private final Meters.Scope scope;
    private final String source;

    SourceMeters(Meters meters, String source) {
        this.scope = meters.open();
        this.source = source;
        Stream.of(
                        Metric.INGEST_OPERATIONS,
                        Metric.INGEST_SNAPSHOT_ROWS,
                        Metric.INGEST_INTERRUPTIONS,
                        Metric.INGEST_COMMIT)
                .forEach(metric -> scope.declare(metric.of(source)));
    }

    <T> Mono<T> appending(Map<Long, Batch> batches, Mono<T> append) {
        return scope.time(Metric.INGEST_COMMIT.of(source), append)
                .doOnSuccess(result -> scope.add(
                        Metric.INGEST_OPERATIONS.of(source),
                        batches.values().stream().mapToLong(Batch::size).sum()));
    }

    void copied(int rows) {
        scope.add(Metric.INGEST_SNAPSHOT_ROWS.of(source), rows);
    }

    void interrupted() {
        scope.add(Metric.INGEST_INTERRUPTIONS.of(source), 1);
    }

    @Override
    public void close() {
        scope.close();
    }
}
