package dev.freshet.query.read;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.command.Durations;
import dev.freshet.service.health.SourceHealth;
import dev.freshet.service.security.Grants;
import dev.freshet.store.catalog.CatalogStore;
import dev.freshet.store.source.SourceStatus;
import dev.freshet.store.source.SourceStatuses;
import dev.freshet.store.timeline.Frontiers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Tells readers when the sources behind their answers are not keeping up. */
final class Freshness {
    /** Notices may be this old, which spares nearly every read a round trip. */
    private static final Duration NOTICE_AGE = Duration.ofSeconds(1);

    private static final Set<SourceStatus.State> STANDING =
            Set.of(SourceStatus.State.PAUSED, SourceStatus.State.FAILING, SourceStatus.State.RESYNCING);

    /** The sources at one reading of the store. Each is judged once for all the reads that share it. */
    private record Health(
            Catalog catalog, Frontiers frontiers, Map<Long, SourceStatus> reported, Map<Source, SourceStatus> judged) {
        @SuppressWarnings("ReferenceEquality")
        boolean isOf(Frontiers reading, Map<Long, SourceStatus> statuses) {
            return frontiers == reading && reported == statuses;
        }

        SourceStatus of(Source source) {
            return judged.computeIfAbsent(source, absent -> SourceHealth.of(source, reported, catalog, frontiers));
        }
    }

    private final CatalogStore catalogs;
    private final SourceStatuses statuses;
    private final Mono<Map<Long, SourceStatus>> recent;
    private volatile @Nullable Health health;

    Freshness(CatalogStore catalogs, SourceStatuses statuses) {
        this.catalogs = catalogs;
        this.statuses = statuses;
        this.recent = Mono.defer(statuses::all).cache(all -> NOTICE_AGE, failure -> Duration.ZERO, () -> Duration.ZERO);
    }

    /** A sentence for each source that is paused, failing or resyncing. Fails if one lags more than {@code limit}. */
    Mono<List<String>> notices(List<Source> sources, Frontiers frontiers, @Nullable Duration limit, Grants grants) {
        if (sources.isEmpty()) {
            return Mono.just(List.of());
        }
        Mono<Map<Long, SourceStatus>> reported = limit == null ? recent : statuses.all();
        return reported.flatMap(all -> {
            Health known = health;
            if (known != null && known.isOf(frontiers, all)) {
                return Mono.just(notices(sources, known::of, limit, grants));
            }
            // A read of the past has an older catalog than the frontiers.
            return catalogs.at(frontiers.catalogTime()).map(catalog -> {
                Health now = new Health(catalog, frontiers, all, new ConcurrentHashMap<>());
                health = now;
                return notices(sources, now::of, limit, grants);
            });
        });
    }

    private static List<String> notices(
            List<Source> sources, Function<Source, SourceStatus> health, @Nullable Duration limit, Grants grants) {
        List<String> notices = new ArrayList<>();
        for (Source source : sources) {
            SourceStatus status = health.apply(source);
            if (limit != null && SourceHealth.isStale(status, limit)) {
                throw new FreshetException(
                        ErrorCode.NOT_READY,
                        "maxStalenessSeconds allows " + Durations.seconds(limit) + ", but "
                                + SourceHealth.describe(source, status));
            }
            if (STANDING.contains(status.state())) {
                notices.add(
                        grants.isLimited()
                                ? SourceHealth.describeUnnamed(status)
                                : SourceHealth.describe(source, status));
            }
        }
        return notices;
    }
}
