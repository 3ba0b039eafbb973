package dev.freshet.query.system;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Source;
import dev.freshet.store.source.SourceStatus;
import dev.freshet.store.source.SourceStatuses;
import dev.freshet.store.timeline.Frontiers;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/** {@code freshet.sources}: how each source is doing. */
record SourcesRelation(SourceStatuses statuses) implements SystemRelation {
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
                new Field("retained_log_bytes", Type.BIGINT));
    }

    @Override
    public Flux<List<@Nullable Object>> rows(Catalog catalog, Frontiers frontiers) {
        return statuses.all()
                .flatMapMany(all -> Flux.fromIterable(catalog.live().all(Source.class))
                        .map(source -> describe(source, SourceHealth.of(source, all))));
    }

    private static List<@Nullable Object> describe(Source source, SourceStatus status) {
        FreshetException failure = status.failure();
        Duration lag = status.lag();
        return SystemRelation.row(
                source.name(),
                source.kind().name().toLowerCase(Locale.ROOT),
                source.url(),
                status.state().wireName(),
                failure == null ? null : failure.detail(),
                lag == null ? null : lag.toMillis() / 1000.0,
                status.retainedLogBytes());
    }
}
