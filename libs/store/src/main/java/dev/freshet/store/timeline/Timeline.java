package dev.freshet.store.timeline;

import dev.freshet.store.database.Database;
import dev.freshet.store.database.SharedCall;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** Reads the store's frontiers, and moves the clock and {@code since} when nothing else does. */
public final class Timeline {
    private static final Logger LOG = LoggerFactory.getLogger(Timeline.class);
    private static final Duration POLL_INTERVAL = Duration.ofSeconds(2);

    /** Frontiers that stay the same are told again after this, by a poll if nothing else reads them. */
    private static final Duration REPEAT_AFTER = POLL_INTERVAL.minusMillis(500);

    /** Frontiers as those who follow them hear of them, once. */
    private record News(Frontiers frontiers, long toldAtNanos) {}

    /** A reading, and how many had begun once it had. */
    private record Numbered(long number, long beganAtNanos, News news) {}

    private final Database database;
    private final Sinks.Many<Numbered> readings = Sinks.many().replay().latest();
    private final AtomicLong begun = new AtomicLong();
    private final Flux<Frontiers> following;

    private final SharedCall<Frontiers> reads;
    private volatile @Nullable Numbered latest;

    public Timeline(Database database, Flux<Boolean> wakeUps) {
        this.database = database;
        reads = new SharedCall<>(this::read, database.workers());
        Flux<Boolean> polls = Mono.delay(POLL_INTERVAL)
                .filter(tick -> isPollDue())
                .map(tick -> true)
                .repeat();
        following = Flux.merge(wakeUps, polls)
                .doOnNext(signal -> reads.request())
                .thenMany(Flux.<Frontiers>empty())
                .share();
    }

    /** Frontiers read after this is subscribed to, in one round trip that all who wait share. */
    public Mono<Frontiers> fresh() {
        return freshInTurn().publishOn(database.workers());
    }

    /** As {@link #fresh}, but on a worker for which others wait, so whatever follows there must be brief. */
    public Mono<Frontiers> freshInTurn() {
        return reads.result();
    }

    /** Frontiers that are at most 2 seconds old, for background work. They seldom cost a round trip. */
    public Mono<Frontiers> recent() {
        return Mono.defer(() -> {
            Numbered known = latest;
            return known == null || System.nanoTime() - known.beganAtNanos() > POLL_INTERVAL.toNanos()
                    ? fresh()
                    : Mono.just(known.news().frontiers());
        });
    }

    /**
     * Fresh frontiers now, whenever they move, and every few seconds, in order; a slow subscriber skips to the latest. It never ends or
     * fails: while the store is away it is silent.
     */
    public Flux<Frontiers> updates() {
        return updates(frontiers -> true);
    }

    /** Those of {@link #updates()} that pass a test. It must be quick, and spares the others a hand-over to a thread. */
    public Flux<Frontiers> updates(Predicate<Frontiers> wanted) {
        return Flux.defer(() -> {
                    // A reading under way may be older than what the subscriber has seen elsewhere.
                    long stale = begun.get();
                    Flux<Frontiers> later = readings.asFlux()
                            .filter(read -> read.number() > stale)
                            .map(Numbered::news)
                            .distinctUntilChanged(News::toldAtNanos)
                            .map(News::frontiers)
                            .filter(wanted);
                    return Flux.merge(later, following, Mono.<Frontiers>fromRunnable(reads::request));
                })
                .onBackpressureLatest()
                .publishOn(database.workers(), 1)
                .onBackpressureLatest();
    }

    /** Takes a time with no change. */
    public Mono<Long> take() {
        return database.row("SELECT take_time() AS time", row -> row.number("time"));
    }

    /** Takes a time with no change, unless one was taken within {@code idle}. */
    public Mono<Void> tick(Duration idle) {
        return database.run("""
                SELECT take_time() FROM clock
                WHERE time <= extract(epoch FROM clock_timestamp()) * 1000000 - $1""", micros(idle));
    }

    /**
     * Moves each relation's {@code since} towards its retention before the clock, and a mirror's to the clock. It never
     * passes a hold, the last time that the collection or a view on it has completed, nor the creation of a view on it
     * that has not started. Any number of processes may call it.
     *
     * @param retention for the relations that have none of their own
     */
    public Mono<Void> advanceSince(Duration retention) {
        return Reading.take(database)
                .map(Reading::sinceLimits)
                .filter(limits -> !limits.isEmpty())
                .flatMap(limits -> database.run(
                        "SELECT advance_since($1, $2, $3)",
                        limits.keySet().toArray(Long[]::new),
                        limits.values().toArray(Long[]::new),
                        micros(retention)));
    }

    private Mono<Frontiers> read() {
        long number = begun.incrementAndGet();
        long beganAtNanos = System.nanoTime();
        return Reading.take(database)
                .map(Reading::frontiers)
                .doOnNext(frontiers -> publish(new Numbered(number, beganAtNanos, news(frontiers))))
                .doOnError(failure -> LOG.debug("Cannot read the frontiers", failure));
    }

    /** Reads ask for frontiers far more often than they move, and that must not wake all who follow them. */
    private News news(Frontiers frontiers) {
        Numbered known = latest;
        long now = System.nanoTime();
        return known != null
                        && now - known.news().toldAtNanos() < REPEAT_AFTER.toNanos()
                        && known.news().frontiers().equals(frontiers)
                ? known.news()
                : new News(frontiers, now);
    }

    /** News of a moment ago shows that the store is heard from without asking. */
    private boolean isPollDue() {
        Numbered known = latest;
        return known == null || System.nanoTime() - known.news().toldAtNanos() >= REPEAT_AFTER.toNanos();
    }

    private void publish(Numbered reading) {
        latest = reading;
        readings.tryEmitNext(reading);
    }

    private static long micros(Duration duration) {
        return TimeUnit.MICROSECONDS.convert(duration);
    }
}
