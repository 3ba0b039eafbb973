package dev.freshet.ingest.source;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.ingest.upstream.Obstacles;
import dev.freshet.model.catalog.Source;
import dev.freshet.store.lease.Lease;
import dev.freshet.store.source.SourceStatus.Stage;
import dev.freshet.store.source.SourceStatus.State;
import dev.freshet.store.source.SourceStatuses;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** Keeps a source's status in the store, writing only when it changes. Safe for any thread. */
final class StatusReporter implements Obstacles {
    private static final Logger LOG = LoggerFactory.getLogger(StatusReporter.class);

    private record Status(State state, @Nullable FreshetException obstacle) {}

    private final SourceStatuses statuses;
    private final Lease lease;
    private final Source source;
    private final Sinks.Many<Status> changes = Sinks.many().replay().latest();
    private final Map<Object, FreshetException> obstacles = new LinkedHashMap<>();
    private boolean streaming;
    private int snapshots;

    StatusReporter(SourceStatuses statuses, Lease lease, Source source) {
        this.statuses = statuses;
        this.lease = lease;
        this.source = source;
        changed();
    }

    /** Writes each status, or the latest if the store is slow, until the lease is lost. */
    Mono<Void> publish() {
        return changes.asFlux()
                .distinctUntilChanged()
                .onBackpressureLatest()
                .concatMap(status -> write(status).retryWhen(Backoff.upTo(Duration.ofSeconds(5))), 0)
                .then();
    }

    /** A session has stored a boundary, so whatever ended the one before it is over. */
    synchronized void streaming() {
        if (!streaming) {
            streaming = true;
            obstacles.remove(this);
            changed();
        }
    }

    synchronized void interrupted(FreshetException reason) {
        streaming = false;
        report(this, reason);
    }

    <T> Mono<T> whileSnapshotting(Mono<T> work) {
        return Mono.using(() -> countSnapshots(1), count -> work, count -> countSnapshots(-1));
    }

    @Override
    public synchronized void report(Object activity, FreshetException obstacle) {
        FreshetException before = obstacles.get(activity);
        if (before == null || !before.detail().equals(obstacle.detail())) {
            LOG.warn("Source {}: {}", source.name(), obstacle.detail());
            obstacles.put(activity, obstacle);
            changed();
        }
    }

    @Override
    public synchronized void clear(Object activity) {
        if (obstacles.remove(activity) != null) {
            changed();
        }
    }

    private synchronized int countSnapshots(int change) {
        snapshots += change;
        changed();
        return snapshots;
    }

    private synchronized void changed() {
        State state = source.paused()
                ? State.PAUSED
                : !streaming ? State.STARTING : snapshots > 0 ? State.SNAPSHOTTING : State.RUNNING;
        FreshetException newest =
                obstacles.values().stream().reduce((older, newer) -> newer).orElse(null);
        changes.emitNext(new Status(state, newest), Sinks.EmitFailureHandler.FAIL_FAST);
    }

    private Mono<Void> write(Status status) {
        FreshetException obstacle = status.obstacle();
        return obstacle == null
                ? statuses.report(lease, source.id(), Stage.INGEST, status.state())
                : statuses.reportFailure(lease, source.id(), Stage.INGEST, obstacle);
    }
}
