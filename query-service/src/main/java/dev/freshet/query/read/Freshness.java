package dev.freshet.query.read;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.Source;
import dev.freshet.query.system.SourceHealth;
import dev.freshet.store.source.SourceStatus;
import dev.freshet.store.source.SourceStatuses;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Tells readers when the sources behind their answers are not keeping up. */
final class Freshness {
    /** Notices may be this old, which spares nearly every read a round trip. */
    private static final Duration NOTICE_AGE = Duration.ofSeconds(1);

    private final SourceStatuses statuses;
    private final Mono<Map<Long, SourceStatus>> recent;

    Freshness(SourceStatuses statuses) {
        this.statuses = statuses;
        this.recent = Mono.defer(statuses::all).cache(all -> NOTICE_AGE, failure -> Duration.ZERO, () -> Duration.ZERO);
    }

    /** A sentence for each source that is paused or failing. Fails if one is further behind than {@code limit}. */
    Mono<List<String>> notices(List<Source> sources, @Nullable Duration limit) {
        if (sources.isEmpty()) {
            return Mono.just(List.of());
        }
        return (limit == null ? recent : statuses.all()).map(all -> notices(sources, all, limit));
    }

    static List<String> notices(List<Source> sources, Map<Long, SourceStatus> reported, @Nullable Duration limit) {
        List<String> notices = new ArrayList<>();
        for (Source source : sources) {
            SourceStatus status = SourceHealth.of(source, reported);
            Duration lag = status.lag();
            if (limit != null && (lag == null || lag.compareTo(limit) > 0)) {
                throw new FreshetException(
                        ErrorCode.NOT_READY,
                        "maxStalenessSeconds allows " + Times.seconds(limit) + ", but " + describe(source, status));
            }
            if (status.state() == SourceStatus.State.PAUSED || status.state() == SourceStatus.State.FAILING) {
                notices.add(describe(source, status));
            }
        }
        return notices;
    }

    private static String describe(Source source, SourceStatus status) {
        Duration lag = status.lag();
        FreshetException failure = status.failure();
        return "source \"" + source.name() + "\" is " + status.state().wireName() + " and "
                + (lag == null ? "its lag is not known yet" : Times.seconds(lag) + " behind")
                + (failure == null ? "" : ": " + failure.detail());
    }
}
