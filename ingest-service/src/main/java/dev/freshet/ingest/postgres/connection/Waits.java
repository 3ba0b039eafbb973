package dev.freshet.ingest.postgres.connection;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.ingest.jdbc.JdbcLink;
import dev.freshet.ingest.upstream.Obstacles;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Lets statements wait as long as the upstream's own transactions last. A second connection says which those are, and
 * tells a wait from a half-open connection.
 */
public final class Waits {
    private static final Duration INTERVAL = Duration.ofSeconds(1);
    private static final String BLOCKERS = """
            SELECT CASE WHEN blocker = 0 THEN 'a prepared transaction (see pg_prepared_xacts)'
                        ELSE concat('process ', blocker, ' of role ' || usename,
                                    ', open since ' || date_trunc('second', xact_start)) END
            FROM unnest(pg_blocking_pids(?)) blocker LEFT JOIN pg_stat_activity ON pid = blocker""";

    /** The server has ended the connection, or has long been waiting for us while we wait for it. */
    private static final String IS_LOST = """
            SELECT NOT EXISTS (
                SELECT FROM pg_stat_activity WHERE pid = ? AND (
                    wait_event = 'ClientRead' AND state_change < clock_timestamp() - ? * interval '1 ms') IS NOT TRUE)""";

    private final Link observer;
    private final Obstacles obstacles;

    public Waits(Link observer, Obstacles obstacles) {
        this.observer = observer;
        this.obstacles = obstacles;
    }

    /** Runs work on a link, reporting what blocks it for as long as it lasts. After a lost connection, close the link. */
    public <T> Mono<T> call(String activity, Link link, JdbcLink.Work<Sql, T> work) {
        Mono<T> working = link.call(sql -> {
            sql.limitSilence(Duration.ZERO);
            try {
                return work.run(sql);
            } finally {
                sql.limitSilence(link.address().silence());
            }
        });
        Mono<T> watching = Flux.interval(INTERVAL)
                .onBackpressureDrop()
                .filter(tick -> link.processId() != 0)
                .concatMap(
                        tick -> observer.call(sql -> sql.strings(BLOCKERS, link.processId()))
                                .doOnNext(blockers -> report(activity, link, blockers))
                                .then(observer.call(sql -> sql.test(
                                        IS_LOST,
                                        link.processId(),
                                        link.address().silence().toMillis()))),
                        0)
                // Twice, so that an answer or an error that is on its way comes first.
                .scan(0, (times, lost) -> lost ? times + 1 : 0)
                .takeUntil(times -> times == 2)
                .then(Mono.error(() -> DriverFailures.explain(link.address(), new TimeoutException())));
        return Mono.firstWithSignal(working, watching).doFinally(signal -> obstacles.clear(link));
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
