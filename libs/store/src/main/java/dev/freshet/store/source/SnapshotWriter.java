package dev.freshet.store.source;

import dev.freshet.columns.vector.Batch;
import dev.freshet.store.database.ConflictException;
import dev.freshet.store.database.Database;
import dev.freshet.store.format.Frame;
import dev.freshet.store.format.Section;
import dev.freshet.store.lease.Lease;
import dev.freshet.store.payload.Payloads;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ObjLongConsumer;
import reactor.core.publisher.Mono;

/** Fills one snapshot. Its writes fail with {@link ConflictException} once it is replaced or its mirror is dropped. */
public final class SnapshotWriter {
    private final Database database;
    private final Payloads payloads;
    private final Lease lease;
    private final long mirrorId;
    private final UUID id;
    private final ObjLongConsumer<List<Batch>> onStored;
    private final AtomicLong pieceCount = new AtomicLong();

    SnapshotWriter(
            Database database,
            Payloads payloads,
            Lease lease,
            long mirrorId,
            UUID id,
            ObjLongConsumer<List<Batch>> onStored) {
        this.onStored = onStored;
        this.database = database;
        this.payloads = payloads;
        this.lease = lease;
        this.mirrorId = mirrorId;
        this.id = id;
    }

    /**
     * Stores a piece, and counts its rows as progress. Several appends may run at once.
     *
     * @param batches rows of the mirror's own types, in any order, a few megabytes in all. An upstream that has only
     *     a table's history gives {@link Operations} instead, which are replayed in the order of the appends' starts.
     */
    public Mono<Void> append(List<Batch> batches) {
        if (batches.isEmpty()) {
            return Mono.empty();
        }
        Section section = new Section(Snapshots.PIECE_TAG, batches);
        long rows = batches.stream().mapToLong(Batch::size).sum();
        return Mono.fromSupplier(pieceCount::getAndIncrement)
                .flatMap(number -> database.compute(() -> Frame.encode(List.of(section)))
                        .flatMap(frame -> payloads.writeAsBlob(frame)
                                .flatMap(blob -> database.run(
                                        "SELECT append_snapshot($1, $2, $3, $4, $5, $6)",
                                        lease.epoch(),
                                        id,
                                        number,
                                        rows,
                                        blob,
                                        (long) frame.length)))
                        .doOnSuccess(stored -> onStored.accept(section.batches(), number)));
    }

    /**
     * Hands the snapshot to transform. It is refused unless every append has landed.
     *
     * @param position the snapshot holds exactly the transactions that committed before it
     */
    public Mono<Void> finish(long position) {
        return Mono.defer(() -> database.run(
                "SELECT finish_snapshot($1, $2, $3, $4, $5)", lease.epoch(), mirrorId, id, pieceCount.get(), position));
    }
}
