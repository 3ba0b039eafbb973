package dev.freshet.transform.source;

import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.service.work.Workers;
import dev.freshet.store.Store;
import dev.freshet.store.collection.WrittenAhead;
import dev.freshet.store.database.ConflictException;
import dev.freshet.store.source.LogEntry;
import dev.freshet.store.source.Operations;
import dev.freshet.store.source.Snapshot;
import dev.freshet.transform.mirror.MirrorRows;
import dev.freshet.transform.mirror.SnapshotRows;
import java.util.function.LongSupplier;
import reactor.core.publisher.Mono;

/** A mirror that has not started: its snapshot, with the change log applied up to some entry. The snapshot is written ahead, so starting it costs only the changes since. */
final class LoadedMirror {
    private final Store store;
    private final Mirror mirror;
    private final MirrorRows rows;
    private final WrittenAhead written;
    private final Uncommitted changes;
    private final long snapshotPosition;
    private final long afterSequence;
    private long sequence;

    private LoadedMirror(Store store, Mirror mirror, Snapshot snapshot, Run contents, WrittenAhead written) {
        this.store = store;
        this.mirror = mirror;
        this.written = written;
        rows = new MirrorRows(mirror, contents);
        changes = new Uncommitted(contents.order());
        snapshotPosition = snapshot.position().orElseThrow();
        afterSequence = snapshot.afterSequence();
        sequence = afterSequence;
    }

    /**
     * Loads a mirror's finished snapshot, and catches up with where the stream is by then. It never ends if the snapshot
     * is deleted: the mirror has then gone stale or been dropped, and its owner is about to cancel this.
     */
    static Mono<LoadedMirror> load(Store store, Mirror mirror, Workers workers, LongSupplier streamSequence) {
        Mono<Snapshot> stored =
                store.snapshots().all().mapNotNull(all -> all.get(mirror.id())).switchIfEmpty(Mono.never());
        return stored.flatMap(snapshot -> {
                    SnapshotRows contents = new SnapshotRows(mirror);
                    return store.snapshots()
                            .read(snapshot)
                            .concatMap(batch -> workers.run(() -> contents.add(batch)), 1)
                            .then(workers.call(contents::build))
                            .flatMap(run -> (contents.isPresorted()
                                            ? store.collections().adopt(snapshot)
                                            : store.collections().writeAhead(mirror.id(), Delta.of(run)))
                                    .map(written -> new LoadedMirror(store, mirror, snapshot, run, written)));
                })
                .flatMap(loaded ->
                        loaded.catchUp(streamSequence.getAsLong(), workers).thenReturn(loaded))
                .onErrorResume(ConflictException.class, conflict -> stored.then(Mono.error(conflict)));
    }

    Mirror mirror() {
        return mirror;
    }

    /** Whether a stream that is at this boundary has passed all that the snapshot holds. */
    boolean canJoin(long streamSequence, long streamPosition) {
        // The entry at afterSequence may be of an earlier epoch, whose positions say nothing of this one's.
        return streamSequence > afterSequence && streamSequence >= sequence && streamPosition >= snapshotPosition;
    }

    Mono<Void> catchUp(long through, Workers workers) {
        return store.log()
                .read(mirror.sourceId(), sequence, through)
                .concatMap(entry -> workers.run(() -> apply(entry)), 1)
                .then();
    }

    /** Starts it in a draft, under its present definition. It is not used after this. */
    Table start(Mirror current, Draft draft) {
        rows.redefine(current);
        draft.change(mirror.id(), changes.take());
        draft.start(mirror.id(), written);
        return new Table(rows);
    }

    private void apply(LogEntry entry) {
        Batch operations = entry.operations().get(mirror.id());
        if (operations != null) {
            LongColumn positions = Operations.positions(operations);
            int first = 0;
            while (first < operations.size() && positions.get(first) < snapshotPosition) {
                first++;
            }
            changes.add(Delta.of(rows.apply(first == 0 ? operations : operations.copyRange(first, operations.size()))));
        }
        sequence = entry.sequence();
    }
}
