package dev.freshet.query.read;

import java.util.List;
import reactor.core.publisher.Mono;

/** What follows a read's answer while the read still holds its relations at its time. */
@FunctionalInterface
public interface Sequel<T> {
    /** If this fails with {@code COMPACTED}, the read is tried again. */
    Mono<Void> follow(T written, List<Long> relationIds, long time);

    static <T> Sequel<T> none() {
        return (written, relationIds, time) -> Mono.empty();
    }
}
