package dev.freshet.query.system;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.Source;
import dev.freshet.service.health.Copied;
import dev.freshet.service.health.SourceHealth;
import dev.freshet.store.source.Snapshots;
import dev.freshet.store.source.SourceStatus;
import dev.freshet.store.source.SourceStatuses;
import dev.freshet.store.timeline.Frontiers;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** {@code freshet.sources}: how each source is doing. */
record SourcesRelation(SourceStatuses statuses, Snapshots snapshots) implements SystemRelation {
    @Override
    public String name() {
        return "sources";
    }

    @Override
    public List<Field> columns() {
        return List.of(
                new Field("name", Type.TEXT),
                new Field("kind", Type.TEXT),
                new Field("url", Type.TEXT),
                new Field("status", Type.TEXT),
                new Field("error", Type.TEXT),
                new Field("lag_seconds", Type.DOUBLE),
                new Field("retained_log_bytes", Type.BIGINT),
                new Field("loaded_rows", Type.BIGINT),
                new Field("estimated_rows", Type.BIGINT),
                new Field("last_error", Type.TEXT),
                new Field("last_error_at", Type.TIMESTAMPTZ));
    }

    @Override
    public Flux<List<@Nullable Object>> rows(Catalog catalog, Frontiers frontiers) {
        return Mono.zip(statuses.all(), statuses.lastErrors(), snapshots.all())
                .flatMapMany(state -> Flux.fromIterable(catalog.live().all(Source.class))
                        .map(source -> describe(
                                source,
                                SourceHealth.of(source, state.getT1(), catalog, frontiers),
                                state.getT2().get(source.id()),
                                Copied.of(
                                        catalog.dependents(Mirror.class, source.id()).stream()
                                                .map(Mirror::id),
                                        state.getT3()))));
    }

    private static List<@Nullable Object> describe(
            Source source, SourceStatus status, SourceStatus.@Nullable LastError last, Optional<Copied> copied) {
        FreshetException failure = status.failure();
        Duration lag = status.lag();
        return SystemRelation.row(
                source.name(),
                source.kind().name().toLowerCase(Locale.ROOT),
                source.url(),
                status.state().wireName(),
                failure == null ? null : failure.detail(),
                lag == null ? null : lag.toMillis() / 1000.0,
                status.retainedLogBytes(),
                copied.map(Copied::loadedRows).orElse(null),
                copied.map(Copied::estimatedRows).filter(rows -> rows > 0).orElse(null),
                last == null ? null : last.detail(),
                last == null ? null : last.time());
    }
}
