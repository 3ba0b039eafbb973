package dev.freshet.store.timeline;

import dev.freshet.store.database.Database;
import dev.freshet.store.database.SharedCall;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** Reads the store's frontiers, and moves the clock and {@code since} when nothing else does. */
public final class Timeline {
    private static final Logger LOG = LoggerFactory.getLogger(Timeline.class);
    private static final Duration POLL_INTERVAL = Duration.ofSeconds(2);

    /** Frontiers, and how many readings had begun once theirs had. */
    private record Numbered(long number, Frontiers frontiers) {}

    private final Database database;
    private final Sinks.Many<Numbered> readings = Sinks.many().replay().latest();
    private final AtomicLong begun = new AtomicLong();
    private final Flux<Frontiers> following;

    private final SharedCall<Frontiers> reads = new SharedCall<>(this::read);

    public Timeline(Database database, Flux<Boolean> wakeUps) {
        this.database = database;
        Flux<Boolean> polls = Mono.delay(POLL_INTERVAL).thenReturn(true).repeat();
        following = Flux.merge(wakeUps, polls)
                .doOnNext(signal -> reads.request())
                .thenMany(Flux.<Frontiers>empty())
                .share();
    }

    /** Frontiers read after this is subscribed to, in one round trip that all who wait share. */
    public Mono<Frontiers> fresh() {
        return Mono.defer(reads::request).publishOn(database.workers());
    }

    /**
     * Fresh frontiers now and after every commit, in order; a slow subscriber skips to the latest. It never ends or
     * fails: while the store is away it is silent.
     */
    public Flux<Frontiers> updates() {
        return Flux.defer(() -> {
                    // A reading under way may be older than what the subscriber has seen elsewhere.
                    long stale = begun.get();
                    Flux<Frontiers> later = readings.asFlux()
                            .filter(read -> read.number() > stale)
                            .map(Numbered::frontiers);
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
        return Reading.take(database)
                .map(Reading::frontiers)
                .doOnNext(frontiers -> readings.tryEmitNext(new Numbered(number, frontiers)))
                .doOnError(failure -> LOG.debug("Cannot read the frontiers", failure));
    }

    private static long micros(Duration duration) {
        return TimeUnit.MICROSECONDS.convert(duration);
    }
}
