package dev.freshet.store.timeline;

import dev.freshet.store.database.Database;
import dev.freshet.store.database.SharedCall;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Reads the store's frontiers, and moves the clock and {@code since} when nothing else does. */
public final class Timeline {
    private static final Logger LOG = LoggerFactory.getLogger(Timeline.class);
    private static final Duration POLL_INTERVAL = Duration.ofSeconds(2);

    /** Frontiers that stay the same are told again after this, by a poll if nothing else reads them. */
    private static final Duration REPEAT_AFTER = POLL_INTERVAL.minusMillis(500);

    private final Database database;
    private final boolean alone;
    private final KnownFrontiers known = new KnownFrontiers(REPEAT_AFTER, this::readUnlessWoken);
    private final Flux<Frontiers> following;
    private final SharedCall<Frontiers> readings;
    private final SharedCall<Frontiers> forReads;

    /** @param alone whether no other process uses the store */
    public Timeline(Database database, Flux<Boolean> wakeUps, boolean alone) {
        this.database = database;
        this.alone = alone;
        readings = new SharedCall<>(this::read, database.workers());
        forReads =
                alone ? new SharedCall<>(() -> recent().publishOn(database.workers()), database.workers()) : readings;
        Flux<Boolean> polls = Mono.delay(POLL_INTERVAL)
                .filter(tick -> !known.isLively())
                .map(tick -> true)
                .repeat();
        following = Flux.merge(wakeUps, polls)
                .doOnNext(signal -> readings.request())
                .thenMany(Flux.<Frontiers>empty())
                .share();
    }

    /** Frontiers read after this is subscribed to, in one round trip that all who wait share. */
    public Mono<Frontiers> fresh() {
        return readings.result().publishOn(database.workers());
    }

    /**
     * Frontiers with every catalog transaction that has returned, and all that any read has seen. That takes a round trip
     * unless this process is alone. They come on a worker for which others wait, so whatever follows there must be brief.
     */
    public Mono<Frontiers> forRead() {
        return forReads.result();
    }

    /** Frontiers from a reading that is at most 2 seconds old, and from this process's commits. They seldom cost a round trip. */
    public Mono<Frontiers> recent() {
        return Mono.defer(() -> {
            KnownFrontiers.Known latest = known.within(POLL_INTERVAL);
            return latest == null ? fresh() : Mono.just(latest.frontiers());
        });
    }

    /** Whether an {@link OwnCommit} must wake other processes. This one hears of it from {@link #show}. */
    public boolean isShared() {
        return !alone;
    }

    /** Moves the frontiers on by a durable commit, as a rule with no round trip. Call it on a worker. */
    public void show(OwnCommit commit) {
        known.include(commit);
    }

    /**
     * Makes a write that a later read or {@link OwnCommit} must not be seen without. Whatever its outcome, the next reading
     * comes before either.
     */
    public <T> Mono<T> ordering(Mono<T> write) {
        return write.doOnTerminate(known::outdate);
    }

    /**
     * Fresh frontiers now, whenever they move, and every few seconds, in order; a slow subscriber skips to the latest. It never ends or
     * fails: while the store is away it is silent.
     */
    public Flux<Frontiers> updates() {
        return follow(known::news);
    }

    /** Those of {@link #updates()} that pass a test. It must be quick, and spares the others a hand-over to a thread. */
    public Flux<Frontiers> updates(Predicate<Frontiers> wanted) {
        return follow(() -> known.news().filter(wanted));
    }

    /**
     * Those of {@link #updates()} in which an aspect has changed, or anything but times has: the catalog, a start, a feed, a
     * mark or a failure. Of the others, up to two a second. A busy source then wakes only those whom its commits concern.
     */
    public Flux<Frontiers> updatesTo(Function<Frontiers, ?> aspect) {
        return follow(() -> known.news(aspect));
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
        return ReadingQuery.run(database)
                .map(Reading::sinceLimits)
                .filter(limits -> !limits.isEmpty())
                .flatMap(limits -> database.run(
                        "SELECT advance_since($1, $2, $3)",
                        limits.keySet().toArray(Long[]::new),
                        limits.values().toArray(Long[]::new),
                        micros(retention)));
    }

    private Flux<Frontiers> follow(Supplier<Flux<Frontiers>> news) {
        return Flux.defer(() -> Flux.merge(news.get(), following, Mono.<Frontiers>fromRunnable(readings::request)))
                .onBackpressureLatest()
                .publishOn(database.workers(), 1)
                .onBackpressureLatest();
    }

    private Mono<Frontiers> read() {
        known.beginReading();
        return ReadingQuery.run(database)
                .doOnError(failure -> {
                    known.failReading();
                    LOG.debug("Cannot read the frontiers", failure);
                })
                .map(known::endReading);
    }

    /** In a shared store, the commit's own notification brings a reading. */
    private void readUnlessWoken() {
        if (alone) {
            readings.request();
        }
    }

    private static long micros(Duration duration) {
        return TimeUnit.MICROSECONDS.convert(duration);
    }
}
