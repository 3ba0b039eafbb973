package dev.freshet.store.collection;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.Stored;
import dev.freshet.store.database.Database;
import dev.freshet.store.format.Frame;
import dev.freshet.store.payload.Payload;
import dev.freshet.store.payload.Payloads;
import java.util.List;
import java.util.stream.Stream;
import reactor.core.publisher.Mono;

/**
 * Lets many processes share one read. One lists the frames, so that compaction cannot make them disagree, and each of the
 * others decodes some. The newest come first, as those are the likeliest to be compacted away meanwhile. Failures are
 * as in {@link CollectionStore}.
 */
public final class FrameShares {
    private final Database database;
    private final Payloads payloads;

    public FrameShares(Database database, Payloads payloads) {
        this.database = database;
        this.payloads = payloads;
    }

    /** Frames whose deltas sum to the contents at a time. */
    public Mono<List<StoredFrame>> contents(Stored collection, long time) {
        return Mono.defer(() -> new BatchReader(database, payloads, collection).framesOfContents(time));
    }

    /** The frames of the changes in {@code (after, through]}. */
    public Mono<List<StoredFrame>> changes(Stored collection, long after, long through) {
        return Mono.defer(() -> new BatchReader(database, payloads, collection).framesOfChanges(after, through));
    }

    /** A frame's part of each time's delta. Fails with {@link ConflictException} if its blob has been deleted. */
    public Mono<List<TimedDelta>> read(Relation relation, StoredFrame frame) {
        Payload payload =
                new Payload(frame.inline(), Stream.ofNullable(frame.blob()).toList(), 0);
        return payloads.read(payload, bytes -> Frame.decode(bytes, () -> "a batch of relation " + relation.name()))
                .flatMapIterable(sections -> sections)
                .collect(
                        () -> new DeltaDecoder(
                                RowOrder.of(relation.types(), relation.key()),
                                frame.lastTime(),
                                frame.after(),
                                frame.through()),
                        DeltaDecoder::add)
                .map(DeltaDecoder::finish);
    }
}
