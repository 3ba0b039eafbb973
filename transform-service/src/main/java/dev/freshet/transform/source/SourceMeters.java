package dev.freshet.transform.source;

import dev.freshet.columns.sort.Delta;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.service.meters.Meters;
import dev.freshet.service.meters.Metric;
import dev.freshet.service.meters.Series;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import reactor.core.publisher.Mono;

/** What a source's owner measures. The meters last as long as it does. */
final class SourceMeters implements AutoCloseable {
    private final Meters.Scope scope;
    private final String source;
    private long catalogTime = -1;
    private Map<Long, Subsource> subsources = Map.of();

    SourceMeters(Meters meters, String source) {
        this.scope = meters.open();
        this.source = source;
        Stream.of(
                        Metric.TRANSFORM_OPERATIONS,
                        Metric.TRANSFORM_COMMIT,
                        Metric.TRANSFORM_FRESHNESS,
                        Metric.TRANSFORM_MEMORY_BYTES)
                .forEach(metric -> scope.declare(metric.of(source)));
    }

    /** Has a series for each of a catalog's subsources, under its name there. */
    synchronized void follow(long time, Map<Long, Subsource> present) {
        if (time != catalogTime) {
            catalogTime = time;
            subsources = present;
            present.values().forEach(subsource -> scope.declare(output(subsource)));
            scope.retain(
                    "relation",
                    present.values().stream()
                            .map(subsource -> subsource.name().toString())
                            .collect(Collectors.toSet()));
        }
    }

    void applied(int operationCount) {
        scope.add(Metric.TRANSFORM_OPERATIONS.of(source), operationCount);
    }

    void holding(long bytes) {
        scope.set(Metric.TRANSFORM_MEMORY_BYTES.of(source), (double) bytes);
    }

    <T> Mono<T> committing(Step step, Mono<T> commit) {
        return scope.time(Metric.TRANSFORM_COMMIT.of(source), commit).doOnSuccess(result -> committed(step));
    }

    @Override
    public void close() {
        scope.close();
    }

    private synchronized void committed(Step step) {
        step.deltas().forEach(this::count);
        step.upstreamTime().ifPresent(micros -> scope.recordSince(Metric.TRANSFORM_FRESHNESS.of(source), micros));
    }

    private void count(long collectionId, Delta delta) {
        Subsource subsource = subsources.get(collectionId);
        if (subsource != null) {
            scope.add(output(subsource), delta.updateCount());
        }
    }

    private Series output(Subsource subsource) {
        return Metric.TRANSFORM_OUTPUT_UPDATES.of(source, subsource.name().toString());
    }
}
