package dev.freshet.store.payload;

import dev.freshet.store.database.ConflictException;
import dev.freshet.store.database.Database;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Writes and reads payloads, and deletes the blobs that no batch refers to. */
public final class Payloads {
    private static final int MAX_INLINE_BYTES = 256 << 10;

    /** Blobs travel while others are encoded or decoded. */
    private static final int BLOBS_IN_FLIGHT = 3;

    private record Written(String key, int byteCount) {}

    private final Database database;
    private final Blobs blobs;

    public Payloads(Database database, Blobs blobs) {
        this.database = database;
        this.blobs = blobs;
    }

    /** Encodes one or more frames, each when its turn comes, and writes those that cannot go inline. */
    public Mono<Payload> write(List<Supplier<byte[]>> frames) {
        if (frames.size() > 1) {
            return writeBlobs(Flux.fromIterable(frames).map(database::compute));
        }
        byte[] frame = frames.get(0).get();
        return frame.length <= MAX_INLINE_BYTES
                ? Mono.just(new Payload(frame, List.of(), frame.length))
                : writeBlobs(Flux.just(Mono.just(frame)));
    }

    /** Writes one frame as a blob, whatever its size, and gives its key. */
    public Mono<String> writeAsBlob(byte[] frame) {
        return writeBlob(frame).map(Written::key);
    }

    /** Decodes each frame in order. Fails with {@link ConflictException} if a blob has been deleted. */
    public <T> Flux<T> read(Payload payload, Function<byte[], T> decoder) {
        if (payload.inline() != null) {
            return Flux.just(payload.inline()).map(decoder);
        }
        return Flux.fromIterable(payload.blobs())
                .flatMapSequential(
                        key -> blobs.get(key)
                                .switchIfEmpty(Mono.error(() -> new ConflictException("blob " + key + " is missing")))
                                .map(decoder),
                        BLOBS_IN_FLIGHT,
                        1);
    }

    public Mono<Void> collectGarbage() {
        Mono<List<String>> doom = database.rows("""
                UPDATE loose_blob SET doomed = true
                WHERE key IN (SELECT key FROM loose_blob WHERE expires_at <= now()
                              LIMIT 64 FOR UPDATE SKIP LOCKED)
                RETURNING key""", row -> row.text("key"));
        return doom.filter(keys -> !keys.isEmpty())
                .flatMap(keys -> blobs.delete(keys)
                        .then(database.run("DELETE FROM loose_blob WHERE key = ANY ($1::text[])", (Object)
                                keys.toArray(String[]::new)))
                        .thenReturn(true))
                .defaultIfEmpty(false)
                .repeat()
                .takeWhile(more -> more)
                .then();
    }

    private Mono<Payload> writeBlobs(Flux<Mono<byte[]>> frames) {
        return frames.flatMapSequential(frame -> frame.flatMap(this::writeBlob), BLOBS_IN_FLIGHT, 1)
                .collectList()
                .map(written -> new Payload(
                        null,
                        written.stream().map(Written::key).toList(),
                        written.stream().mapToLong(Written::byteCount).sum()));
    }

    private Mono<Written> writeBlob(byte[] frame) {
        String key = UUID.randomUUID().toString();
        return database.run("""
                        INSERT INTO loose_blob (key, expires_at) VALUES ($1, clock_timestamp() + interval '1 hour')
                        ON CONFLICT DO NOTHING""", key).then(blobs.put(key, frame)).thenReturn(new Written(key, frame.length));
    }
}
