package dev.freshet.store.hold;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.store.database.Database;
import dev.freshet.store.database.SharedCall;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;

/** This process's readers' holds, and the rows that stand for them in the store. */
public final class ReaderHolds implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ReaderHolds.class);
    private static final Duration WRITE_INTERVAL = Duration.ofMillis(500);

    /** How long the rows of a process that is frozen, or cut off with its connection open, still count. */
    private static final Duration TERM = Duration.ofSeconds(30);

    private static final Duration RENEWAL = TERM.dividedBy(6);

    private record Key(long collectionId, Reader reader) {}

    private final Database database;
    private final long holder;
    private final Set<ReaderHold> open = new HashSet<>();

    /** Gives the since of each collection that is held. */
    private final SharedCall<Map<Long, Long>> writes;

    private final Disposable upkeep;

    /** The times that the store is sure to keep, whether or not a write under way lands. */
    private final Map<Key, Long> kept = new HashMap<>();

    /** The rows of the last write that was answered. */
    private Map<Key, Long> stored = Map.of();

    /** Whether the store may have other rows than {@link #stored}. */
    private boolean unsure;

    private long writtenAtNanos;

    public ReaderHolds(Database database, long holder) {
        this.database = database;
        this.holder = holder;
        writes = new SharedCall<>(this::write, database.workers());
        upkeep = Mono.delay(WRITE_INTERVAL)
                .filter(tick -> isWriteDue())
                .flatMap(tick -> flush())
                .doOnError(failure -> LOG.debug("Cannot store the readers' holds", failure))
                .onErrorComplete()
                .repeat()
                .subscribe();
    }

    /**
     * Holds collections at a time. This does no I/O: the store hears of it within a second if it is still open, so a
     * short read costs no write. Until then only {@link ReaderHold#secure()} is a promise.
     */
    public synchronized ReaderHold open(Reader reader, Collection<Long> collectionIds, long time) {
        ReaderHold hold = new ReaderHold(this, reader, List.copyOf(collectionIds), time);
        open.add(hold);
        return hold;
    }

    /** Completes once the store has heard of every hold that was opened, advanced or closed before, but for a brief read. */
    public Mono<Void> flush() {
        return writes.result().then();
    }

    /** Deletes the rows of processes that have ended. */
    public Mono<Void> collectGarbage() {
        return database.run("""
                DELETE FROM reader_hold WHERE ctid = ANY (ARRAY(
                    SELECT ctid FROM reader_hold WHERE expires_at <= clock_timestamp() FOR UPDATE SKIP LOCKED))""");
    }

    @Override
    public void close() {
        upkeep.dispose();
    }

    synchronized void close(ReaderHold hold) {
        open.remove(hold);
    }

    Mono<Void> secure(ReaderHold hold) {
        long time = hold.time();
        if (isKept(hold, time)) {
            return Mono.empty();
        }
        return writes.result()
                .doOnNext(sinces -> {
                    long since = hold.collectionIds().stream()
                            .mapToLong(id -> sinces.getOrDefault(id, 0L))
                            .max()
                            .orElse(0);
                    if (time < since) {
                        throw new FreshetException(
                                ErrorCode.COMPACTED, "time " + time + " cannot be held: since is " + since);
                    }
                })
                .then();
    }

    private synchronized boolean isKept(ReaderHold hold, long time) {
        return !writtenLongerAgoThan(TERM.dividedBy(2))
                && hold.collectionIds().stream()
                        .allMatch(id -> kept.getOrDefault(new Key(id, hold.reader()), Long.MAX_VALUE) <= time);
    }

    private synchronized boolean isWriteDue() {
        return unsure || !needed().equals(stored) || (!stored.isEmpty() && writtenLongerAgoThan(RENEWAL));
    }

    private boolean writtenLongerAgoThan(Duration age) {
        return System.nanoTime() - writtenAtNanos > age.toNanos();
    }

    private Map<Key, Long> needed() {
        Map<Key, Long> least = new HashMap<>();
        for (ReaderHold hold : open) {
            if (hold.isBrief()) {
                continue;
            }
            for (long id : hold.collectionIds()) {
                least.merge(new Key(id, hold.reader()), hold.time(), Math::min);
            }
        }
        return least;
    }

    private Mono<Map<Long, Long>> write() {
        Map<Key, Long> needed = beginWrite();
        List<Key> keys = List.copyOf(needed.keySet());
        return database.rows(
                        "SELECT id, since FROM keep_reader_holds($1, $2, $3::text[], $4, $5, $6)",
                        row -> Map.entry(row.number("id"), row.number("since")),
                        holder,
                        keys.stream().map(Key::collectionId).toArray(Long[]::new),
                        keys.stream().map(key -> key.reader().label()).toArray(String[]::new),
                        keys.stream().map(key -> key.reader().refusesCompact()).toArray(Boolean[]::new),
                        keys.stream().map(needed::get).toArray(Long[]::new),
                        TERM.toMillis())
                .flatMapIterable(rows -> rows)
                .collectMap(Map.Entry::getKey, Map.Entry::getValue)
                .doOnNext(sinces -> endWrite(needed, sinces));
    }

    private synchronized Map<Key, Long> beginWrite() {
        Map<Key, Long> needed = needed();
        kept.keySet().retainAll(needed.keySet());
        kept.replaceAll((key, time) -> Math.max(time, needed.getOrDefault(key, time)));
        unsure = true;
        return needed;
    }

    private synchronized void endWrite(Map<Key, Long> written, Map<Long, Long> sinces) {
        kept.putAll(written);
        kept.replaceAll((key, time) -> Math.max(time, sinces.getOrDefault(key.collectionId(), time)));
        stored = written;
        unsure = false;
        writtenAtNanos = System.nanoTime();
    }
}
