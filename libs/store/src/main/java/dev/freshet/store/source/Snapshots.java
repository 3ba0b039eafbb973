package dev.freshet.store.source;

import dev.freshet.columns.vector.Batch;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.store.database.ConflictException;
import dev.freshet.store.database.Database;
import dev.freshet.store.database.Fields;
import dev.freshet.store.database.Handoff;
import dev.freshet.store.format.Frame;
import dev.freshet.store.lease.Lease;
import dev.freshet.store.payload.Payload;
import dev.freshet.store.payload.Payloads;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.function.Supplier;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The snapshots from which mirrors start. A mirror has at most one. */
public final class Snapshots {
    /** Tells a piece's section from those of other batches, since a mirror's first batch may be made of pieces. */
    public static final long PIECE_TAG = 2;

    private static final int PIECES_IN_FLIGHT = 2;

    private record Piece(UUID snapshotId, long number) {}

    private final Database database;
    private final Payloads payloads;
    private final Handoff<Piece, List<Batch>> written = new Handoff<>(
            Duration.ofSeconds(15),
            batches -> batches.stream().mapToLong(Batch::retainedBytes).sum());

    public Snapshots(Database database, Payloads payloads) {
        this.payloads = payloads;
        this.database = database;
    }

    /**
     * Registers a snapshot in place of an unfinished one, and keeps the log from its last boundary on. Call it before
     * choosing the snapshot's position. It is empty if the mirror needs none: it has a finished one, has started, has
     * failed or has been dropped.
     */
    public Mono<SnapshotWriter> begin(Lease lease, Mirror mirror, long estimatedRows) {
        return Mono.fromSupplier(UUID::randomUUID)
                .flatMap(id -> database.row(
                                "SELECT begin_snapshot($1, $2, $3, $4, $5) AS begun",
                                row -> row.get("begun", Boolean.class),
                                lease.epoch(),
                                mirror.sourceId(),
                                mirror.id(),
                                id,
                                estimatedRows)
                        .filter(begun -> begun)
                        .map(begun -> new SnapshotWriter(
                                database,
                                payloads,
                                lease,
                                mirror.id(),
                                id,
                                (batches, number) -> written.offer(new Piece(id, number), batches))));
    }

    /** Every snapshot, finished or not, by mirror id. */
    public Mono<Map<Long, Snapshot>> all() {
        return database.rows("SELECT * FROM snapshot", Snapshots::snapshot)
                .flatMapIterable(snapshots -> snapshots)
                .collectMap(Snapshot::mirrorId);
    }

    /**
     * The rows of a finished snapshot, fetched as they are asked for. Fails with {@link ConflictException} if it is
     * deleted meanwhile.
     */
    public Flux<Batch> read(Snapshot snapshot) {
        if (snapshot.position().isEmpty()) {
            throw new IllegalArgumentException("the snapshot of mirror " + snapshot.mirrorId() + " is not finished");
        }
        return Flux.range(0, Math.toIntExact(snapshot.pieceCount()))
                .flatMapSequential(number -> piece(snapshot, number), PIECES_IN_FLIGHT, 1)
                .concatMapIterable(batches -> batches, 1);
    }

    /** Deletes the pieces of snapshots that are gone. */
    public Mono<Void> collectGarbage() {
        return database.run(
                "SELECT remove_pieces(id) FROM (SELECT snapshot_id AS id FROM snapshot_piece EXCEPT SELECT id FROM snapshot) gone");
    }

    private Mono<List<Batch>> piece(Snapshot snapshot, long number) {
        List<Batch> atHand = written.take(new Piece(snapshot.id(), number));
        if (atHand != null) {
            return Mono.just(atHand);
        }
        Supplier<String> name = () -> "piece " + number + " of the snapshot of mirror " + snapshot.mirrorId();
        return database.row(
                        "SELECT blob, byte_count FROM snapshot_piece WHERE snapshot_id = $1 AND number = $2",
                        row -> new Payload(null, List.of(row.text("blob")), row.number("byte_count")),
                        snapshot.id(),
                        number)
                .switchIfEmpty(Mono.error(() -> new ConflictException(name.get() + " has been deleted")))
                .flatMap(piece -> payloads.read(
                                piece, frame -> Frame.decode(frame, name).get(0).batches())
                        .single());
    }

    private static Snapshot snapshot(Fields row) {
        Long position = row.optional("upstream_position", Long.class);
        return new Snapshot(
                row.get("id", UUID.class),
                row.number("mirror_id"),
                row.number("after_sequence"),
                position == null ? OptionalLong.empty() : OptionalLong.of(position),
                row.number("piece_count"),
                row.number("loaded_rows"),
                row.number("estimated_rows"));
    }
}
