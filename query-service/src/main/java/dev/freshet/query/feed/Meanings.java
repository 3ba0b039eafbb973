package dev.freshet.query.feed;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.query.rows.Selection;
import dev.freshet.service.work.Workers;
import dev.freshet.store.catalog.CatalogStore;
import java.time.Duration;
import reactor.core.publisher.Mono;

/** Finds what a selection means at a time, and until when. All feeds share the plans and the catalogs of the past. */
final class Meanings {
    private static final Duration LIFETIME = Duration.ofSeconds(30);

    private record Key(Selection selection, long namesTime, long typesTime) {}

    private final CatalogStore catalogs;
    private final Workers workers;
    private final Cache<Key, Mono<Meaning>> plans = Caffeine.newBuilder()
            .maximumSize(1_000)
            .expireAfterWrite(LIFETIME)
            .executor(Runnable::run)
            .build();
    private final Cache<Long, Mono<Catalog>> past = Caffeine.newBuilder()
            .maximumSize(16)
            .expireAfterWrite(LIFETIME)
            .executor(Runnable::run)
            .build();

    Meanings(CatalogStore catalogs, Workers workers) {
        this.catalogs = catalogs;
        this.workers = workers;
    }

    /** The meaning at a time, with the types of the present catalog. */
    Mono<Meaning> at(Selection selection, long time, Catalog present) {
        if (time >= present.time()) {
            return plan(selection, present, present);
        }
        return catalog(time).flatMap(then -> plan(selection, then, present));
    }

    /** The first time after {@code after} at which a meaning does not hold, for one that the present catalog has ended. */
    Mono<Long> end(Meaning meaning, long after) {
        return next(after)
                .expand(later -> next(later.time()))
                .filter(later -> !meaning.holdsIn(later))
                .next()
                .map(Catalog::time);
    }

    private Mono<Catalog> next(long after) {
        return Mono.defer(() -> catalogs.nextChange(after)).flatMap(this::catalog);
    }

    private Mono<Catalog> catalog(long time) {
        return shared(past, time, catalogs.at(time));
    }

    private Mono<Meaning> plan(Selection selection, Catalog then, Catalog present) {
        return shared(
                plans,
                new Key(selection, then.time(), present.time()),
                workers.call(() -> Meaning.of(selection, then.typedAs(present))));
    }

    /** The work goes on if its first caller leaves, and a failure is not remembered. */
    private static <K, V> Mono<V> shared(Cache<K, Mono<V>> cache, K key, Mono<V> work) {
        return cache.get(
                key, absent -> work.doOnError(failure -> cache.invalidate(key)).cache());
    }
}
