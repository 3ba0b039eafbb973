package dev.freshet.store.source;

import dev.freshet.columns.vector.Batch;
import dev.freshet.store.database.Database;
import dev.freshet.store.format.Frame;
import dev.freshet.store.format.Section;
import dev.freshet.store.lease.Lease;
import dev.freshet.store.timeline.OwnCommit;
import dev.freshet.store.timeline.Timeline;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * The one writer of a source's change log, until the log is opened again. Appends go one at a time, each of at most a
 * few megabytes. After one fails or is cancelled the writer is spent: open the log again, and resume from there.
 */
public final class LogWriter {
    /**
     * Where ingest goes on from.
     *
     * @param sequence the last entry that ends on a boundary
     * @param state what was appended with it
     * @param history likewise
     */
    public record Resume(long sequence, Boundary boundary, String state, String history) {
        public Resume(long sequence, Boundary boundary, String state) {
            this(sequence, boundary, state, "");
        }
    }

    private final Database database;
    private final Timeline timeline;
    private final Lease lease;
    private final long sourceId;
    private final UUID token;
    private final Consumer<LogEntry> onBoundary;
    private final AtomicBoolean busy = new AtomicBoolean();
    private final AtomicLong head;
    private volatile @Nullable Resume resume;

    LogWriter(
            Database database,
            Timeline timeline,
            Lease lease,
            long sourceId,
            UUID token,
            @Nullable Resume resume,
            Consumer<LogEntry> onBoundary) {
        this.onBoundary = onBoundary;
        this.database = database;
        this.timeline = timeline;
        this.lease = lease;
        this.sourceId = sourceId;
        this.token = token;
        this.resume = resume;
        head = new AtomicLong(resume == null ? 0 : resume.sequence());
    }

    /** The last durable boundary. Empty if the log has never had one. */
    public Optional<Resume> resume() {
        return Optional.ofNullable(resume);
    }

    /**
     * Appends an entry that ends on a boundary, which also shows readers the pieces before it. It returns the entry's
     * sequence number once that is durable.
     *
     * @param operations by mirror id, in the form of {@link Operations}; there may be none
     * @param resumeState anything that ingest needs to go on from here, as text without NUL
     * @param history more of it, which may be large and seldom changes. Each is written only if it differs from the last.
     */
    public Mono<Long> append(Map<Long, Batch> operations, Boundary boundary, String resumeState, String history) {
        return write(operations, boundary, resumeState, history);
    }

    /** Likewise, with no history. */
    public Mono<Long> append(Map<Long, Batch> operations, Boundary boundary, String resumeState) {
        return append(operations, boundary, resumeState, "");
    }

    /** Appends an entry that ends inside a transaction. */
    public Mono<Void> appendPiece(Map<Long, Batch> operations) {
        return write(operations, null, "", "").then();
    }

    private Mono<Long> write(Map<Long, Batch> operations, @Nullable Boundary boundary, String state, String history) {
        List<Section> sections = operations.entrySet().stream()
                .map(entry -> new Section(entry.getKey(), List.of(entry.getValue())))
                .toList();
        long bytes =
                operations.values().stream().mapToLong(Batch::retainedBytes).sum();
        return Mono.defer(() -> {
            if (busy.getAndSet(true)) {
                throw new IllegalStateException("the append before this one has not succeeded");
            }
            long sequence = head.incrementAndGet();
            Resume last = resume;
            return database.computeOn(bytes, () -> Mono.just(Frame.encode(sections)))
                    .flatMap(frame -> database.run(
                            "SELECT append_log($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)",
                            lease.epoch(),
                            sourceId,
                            token,
                            sequence,
                            boundary != null,
                            boundary == null ? 0L : boundary.position(),
                            boundary == null ? 0L : boundary.upstreamTime(),
                            last != null && last.state().equals(state) ? null : state,
                            last != null && last.history().equals(history) ? null : history,
                            (long) Frame.plainBytes(frame),
                            frame,
                            timeline.isShared()))
                    .then(Mono.fromSupplier(() -> {
                        if (boundary != null) {
                            resume = new Resume(sequence, boundary, state, history);
                            onBoundary.accept(new LogEntry(sequence, operations, boundary));
                            timeline.show(new OwnCommit.Logged(sourceId, sequence, boundary.position()));
                        }
                        busy.set(false);
                        return sequence;
                    }));
        });
    }
}
