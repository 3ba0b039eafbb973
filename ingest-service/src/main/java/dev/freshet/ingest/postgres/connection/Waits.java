package dev.freshet.ingest.postgres.connection;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.ingest.upstream.Obstacles;
import java.time.Duration;
import java.util.List;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Says which upstream transactions our statements are waiting for. */
public final class Waits {
    private static final Duration INTERVAL = Duration.ofSeconds(1);
    private static final String BLOCKERS = """
            SELECT CASE WHEN blocker = 0 THEN 'a prepared transaction (see pg_prepared_xacts)'
                        ELSE concat('process ', blocker, ' of role ' || usename,
                                    ', open since ' || date_trunc('second', xact_start)) END
            FROM unnest(pg_blocking_pids(?)) blocker LEFT JOIN pg_stat_activity ON pid = blocker""";

    private final Link observer;
    private final Obstacles obstacles;

    public Waits(Link observer, Obstacles obstacles) {
        this.observer = observer;
        this.obstacles = obstacles;
    }

    /** Runs work on a link, reporting what blocks it for as long as it lasts. */
    public <T> Mono<T> call(String activity, Link link, Link.Work<T> work) {
        Mono<T> watching = Flux.interval(INTERVAL)
                .onBackpressureDrop()
                .concatMap(tick -> observer.call(sql -> sql.strings(BLOCKERS, link.processId())), 0)
                .doOnNext(blockers -> report(activity, link, blockers))
                .then(Mono.never());
        return Mono.firstWithSignal(link.call(work), watching).doFinally(signal -> obstacles.clear(link));
    }

    private void report(String activity, Link link, List<String> blockers) {
        if (blockers.isEmpty()) {
            obstacles.clear(link);
        } else {
            String detail = activity + " is waiting for an upstream transaction: " + String.join("; ", blockers);
            obstacles.report(
                    link,
                    new FreshetException(ErrorCode.NOT_READY, detail)
                            .withHint("Let it end, or end it with pg_terminate_backend."));
        }
    }
}
