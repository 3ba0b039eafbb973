package dev.freshet.store.payload;

import java.util.List;
import reactor.core.publisher.Mono;

/** Immutable byte strings of a few megabytes, by key. Every operation can be repeated. */
public interface Blobs {
    /** Completes once the bytes are durable. A key is never used for other bytes. */
    Mono<Void> put(String key, byte[] bytes);

    /** Empty if there is no such blob. */
    Mono<byte[]> get(String key);

    Mono<Void> delete(List<String> keys);
}
