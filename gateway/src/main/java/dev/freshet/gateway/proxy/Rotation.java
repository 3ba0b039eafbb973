package dev.freshet.gateway.proxy;

import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Takes a service's addresses in turn. One that has just failed comes last. */
final class Rotation {
    private static final long REST_NANOS = Duration.ofSeconds(5).toNanos();

    private final List<URI> replicas;
    private final AtomicInteger turn = new AtomicInteger();
    private final Map<URI, Long> failedAtNanos = new ConcurrentHashMap<>();

    Rotation(List<URI> replicas) {
        this.replicas = replicas;
    }

    /** All of them, in the order in which one request tries them. */
    List<URI> next() {
        List<URI> rested = new ArrayList<>();
        List<URI> resting = new ArrayList<>();
        long now = System.nanoTime();
        for (URI replica : replicas) {
            Long failedAt = failedAtNanos.get(replica);
            (failedAt != null && now - failedAt < REST_NANOS ? resting : rested).add(replica);
        }
        Collections.rotate(rested, turn.getAndDecrement());
        rested.addAll(resting);
        return rested;
    }

    void failed(URI replica) {
        failedAtNanos.put(replica, System.nanoTime());
    }
}
