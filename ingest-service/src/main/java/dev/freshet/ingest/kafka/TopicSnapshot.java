package dev.freshet.ingest.kafka;

import static java.util.Objects.requireNonNull;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.vector.Batch;
import dev.freshet.ingest.kafka.client.Cluster;
import dev.freshet.ingest.kafka.client.Cursor;
import dev.freshet.ingest.kafka.client.KafkaLink;
import dev.freshet.ingest.kafka.client.Topic;
import dev.freshet.ingest.kafka.decode.RecordDecoder;
import dev.freshet.ingest.kafka.fetch.Fetcher;
import dev.freshet.ingest.upstream.UpstreamSnapshot;
import dev.freshet.model.catalog.Mirror;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The history of each topic in turn, from its oldest record up to where the stream was, as operations in their order. */
final class TopicSnapshot implements UpstreamSnapshot {
    private static final Duration POLL_TIMEOUT = Duration.ofSeconds(1);

    /** A stored boundary, and where it lies in one topic. */
    record Pin(long position, Cursor cursor) {}

    private final KafkaLink link;
    private final BiFunction<Mirror, Cursor, Mono<Pin>> pins;
    private volatile @Nullable Pin pin;

    /** @param pins gives a boundary at which a mirror's stream has reached a cursor */
    TopicSnapshot(KafkaLink link, BiFunction<Mirror, Cursor, Mono<Pin>> pins) {
        this.link = link;
        this.pins = pins;
    }

    @Override
    public Mono<Long> begin(Mirror mirror) {
        String name = mirror.table().name();
        return link.call(cluster -> {
                    Topic topic = cluster.topics(List.of(name)).get(name);
                    // The stream finds out about a topic that is gone, and the wait for it ends then.
                    return topic == null
                            ? Cursor.DELETED
                            : requireNonNull(
                                    cluster.committedEnds(List.of(topic)).get(name));
                })
                .flatMap(present -> pins.apply(mirror, present))
                .doOnNext(pinned -> pin = pinned)
                .map(Pin::position);
    }

    @Override
    public Flux<Batch> rows(Mirror mirror) {
        String name = mirror.table().name();
        return link.call(cluster -> {
                    Fetcher fetcher = new Fetcher(link.consumer());
                    fetcher.read(
                            name,
                            cluster.start(topic(cluster, mirror)),
                            requireNonNull(pin).cursor());
                    return fetcher;
                })
                .flatMapMany(fetcher -> link.call(cluster -> nextPiece(cluster, fetcher, mirror))
                        .repeat())
                .takeWhile(piece -> !piece.isEmpty());
    }

    @Override
    public void close() {
        link.close();
    }

    /** Empty at the end. */
    private Batch nextPiece(Cluster cluster, Fetcher fetcher, Mirror mirror) {
        String name = mirror.table().name();
        Cursor end = requireNonNull(pin).cursor();
        RecordDecoder decoder = new RecordDecoder(mirror, 0);
        long bytes = 0;
        while ((bytes < Fetcher.PIECE_BYTES || decoder.isEmpty())
                && !fetcher.cursor(name).hasReached(end)) {
            if (!fetcher.isReady() && !poll(fetcher, name)) {
                topic(cluster, mirror);
            }
            bytes += fetcher.take(name, RecordDecoder.readsEvents(mirror), decoder::add);
        }
        topic(cluster, mirror);
        return decoder.build();
    }

    private static boolean poll(Fetcher fetcher, String name) {
        try {
            return fetcher.poll(POLL_TIMEOUT);
        } catch (OffsetOutOfRangeException e) {
            // Skipping ahead could pass the tombstone of a row that has been read.
            throw new FreshetException(
                    ErrorCode.UPSTREAM_CHANGED,
                    "retention overtook the load of topic \"" + name + "\", which starts again");
        }
    }

    /** Fails unless the mirror's topic is still the one that it was made for. */
    private static Topic topic(Cluster cluster, Mirror mirror) {
        String name = mirror.table().name();
        Topic today = cluster.topics(List.of(name)).get(name);
        String loss = Roster.lossOf(name, mirror.table().origin(), today);
        if (loss != null) {
            throw new FreshetException(ErrorCode.UPSTREAM_CHANGED, loss);
        }
        return requireNonNull(today);
    }
}
