package dev.freshet.store.database;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import reactor.core.scheduler.Schedulers;

/**
 * Keeps what this process has just stored, so that its next stage need not fetch and decode it. Only what is durable goes
 * in, and a reader that finds nothing reads the store. A value is taken once. One that does not fit is left out, since
 * readers want the oldest first, and one that nobody takes expires.
 */
public final class Handoff<K, V> {
    private static final long MOST_BYTES = Runtime.getRuntime().maxMemory() / 16;
    private static final long OVERHEAD_BYTES = 1024;

    private record Item<V>(V value, long bytes, long expiryNanos) {}

    private final Duration lifetime;
    private final ToLongFunction<V> size;
    private final Map<K, Item<V>> items = new HashMap<>();
    private long bytes;
    private boolean sweeping;

    /** A value lasts for between one and two lifetimes. */
    public Handoff(Duration lifetime, ToLongFunction<V> size) {
        this.lifetime = lifetime;
        this.size = size;
    }

    /** Whether so much could be kept at all. */
    public static boolean mayFit(long bytes) {
        return bytes < MOST_BYTES;
    }

    public synchronized void offer(K key, V value) {
        take(key);
        keep(key, value, System.nanoTime() + lifetime.toNanos());
    }

    /** Replaces a value, if there is one, without prolonging its life. */
    public synchronized void amend(K key, UnaryOperator<V> change) {
        Item<V> item = items.get(key);
        if (item != null) {
            take(key);
            keep(key, change.apply(item.value()), item.expiryNanos());
        }
    }

    public synchronized @Nullable V take(K key) {
        Item<V> item = items.remove(key);
        if (item == null) {
            return null;
        }
        bytes -= item.bytes();
        return item.value();
    }

    public synchronized void discard(Predicate<K> unwanted) {
        items.keySet().stream().filter(unwanted).toList().forEach(this::take);
    }

    private void keep(K key, V value, long expiryNanos) {
        long needed = size.applyAsLong(value) + OVERHEAD_BYTES;
        if (mayFit(bytes + needed)) {
            items.put(key, new Item<>(value, needed, expiryNanos));
            bytes += needed;
            sweepLater();
        }
    }

    private void sweepLater() {
        if (!sweeping && !items.isEmpty()) {
            sweeping = true;
            Schedulers.parallel().schedule(this::sweep, lifetime.toNanos(), TimeUnit.NANOSECONDS);
        }
    }

    private synchronized void sweep() {
        long now = System.nanoTime();
        items.entrySet().stream()
                .filter(entry -> entry.getValue().expiryNanos() - now <= 0)
                .map(Map.Entry::getKey)
                .toList()
                .forEach(this::take);
        sweeping = false;
        sweepLater();
    }
}
