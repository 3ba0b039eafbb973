package dev.freshet.query.rows;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import com.github.benmanes.caffeine.cache.Scheduler;
import dev.freshet.store.hold.Reader;
import dev.freshet.store.hold.ReaderHold;
import dev.freshet.store.hold.ReaderHolds;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Keeps the time of each page cursor that this process has given out, until its last page is read here or it has gone
 * unused for a while. Cursors on the same relations at the same time share a hold.
 */
public final class CursorHolds {
    public static final Duration LIFETIME = Duration.ofMinutes(1);
    private static final int MAX_HOLDS = 50_000;

    private record Key(List<Long> relationIds, long time) {}

    private record Shared(ReaderHold hold, long cursors) {}

    private final ReaderHolds holds;
    private final Cache<Key, Shared> shared;

    public CursorHolds(ReaderHolds holds, Duration lifetime) {
        this.holds = holds;
        shared = Caffeine.newBuilder()
                .maximumSize(MAX_HOLDS)
                .expireAfterWrite(lifetime)
                .scheduler(Scheduler.systemScheduler())
                .evictionListener((@Nullable Key key, @Nullable Shared unused, RemovalCause cause) ->
                        requireNonNull(unused).hold().close())
                .build();
    }

    /** Completes once the next page, if there is one, is sure to be readable, or fails with {@code COMPACTED}. */
    public Mono<Void> afterPage(List<Long> relationIds, long time, boolean first, boolean last) {
        if (first && last) {
            return Mono.empty();
        }
        Key key = new Key(relationIds, time);
        if (last) {
            return release(key);
        }
        Shared kept = shared.asMap()
                .compute(
                        key,
                        (same, known) -> known == null
                                ? new Shared(holds.open(Reader.CURSOR, relationIds, time), 1)
                                : new Shared(known.hold(), known.cursors() + (first ? 1 : 0)));
        return kept.hold().secure().onErrorResume(refused -> release(key).then(Mono.error(refused)));
    }

    /** It waits for the store, so that a client which has read to the end is not refused a {@code COMPACT} by its own cursor. */
    private Mono<Void> release(Key key) {
        Shared left = shared.asMap().computeIfPresent(key, (same, known) -> {
            if (known.cursors() > 1) {
                return new Shared(known.hold(), known.cursors() - 1);
            }
            known.hold().close();
            return null;
        });
        return left == null ? holds.flush().onErrorComplete() : Mono.empty();
    }
}
