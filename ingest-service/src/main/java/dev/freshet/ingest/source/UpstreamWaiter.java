package dev.freshet.ingest.source;

import static java.util.Objects.requireNonNull;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.ingest.upstream.Marker;
import dev.freshet.ingest.upstream.Upstream;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.Source;
import dev.freshet.store.Store;
import dev.freshet.store.source.LogWriter;
import dev.freshet.store.source.SourceStatus;
import dev.freshet.store.timeline.Frontiers;
import dev.freshet.store.timeline.SourceFrontier;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;

/** Waits until a source's change log holds all that its upstream has committed, whichever replica owns the source. */
public final class UpstreamWaiter implements AutoCloseable {
    private static final Duration LONGEST_RETRY_DELAY = Duration.ofSeconds(1);
    private static final Duration MARK_AGAIN_AFTER = Duration.ofSeconds(1);
    private static final Duration STATUS_TIMEOUT = Duration.ofSeconds(1);

    private final Store store;
    private final Upstreams upstreams;
    private final Map<Assignment, Upstream> open = new HashMap<>();
    private final Disposable pruning;

    public UpstreamWaiter(Store store, Upstreams upstreams) {
        this.store = store;
        this.upstreams = upstreams;
        this.pruning = store.catalog().updates().subscribe(this::closeOutdated);
    }

    /** The sequence of the first entry that is seen to hold it. */
    public Mono<Long> await(long sourceId, Duration timeout) {
        return Mono.defer(() -> {
            Wait wait = new Wait(sourceId);
            // A marker is never reached if the upstream is replaced before the stream gets to it.
            return wait.mark()
                    .repeatWhen(marked -> marked.delayElements(MARK_AGAIN_AFTER))
                    .distinctUntilChanged(goal -> goal.marker().run())
                    .switchMap(wait::untilLogged)
                    .next()
                    .timeout(timeout, Mono.defer(() -> wait.explainTimeout(timeout)));
        });
    }

    @Override
    public void close() {
        pruning.dispose();
        closeOutdated(Catalog.EMPTY);
    }

    private synchronized Upstream upstream(Assignment assignment) {
        return open.computeIfAbsent(assignment, upstreams::open);
    }

    private synchronized void closeOutdated(Catalog catalog) {
        List<Assignment> outdated = new ArrayList<>(open.keySet());
        catalog.all(Source.class).forEach(source -> outdated.remove(Assignment.of(catalog, source)));
        outdated.forEach(assignment -> requireNonNull(open.remove(assignment)).close());
    }

    /** A marker, and the upstream that it was written to. */
    private record Goal(Upstream upstream, Marker marker) {
        boolean isReachedAt(LogWriter.Resume logged) {
            return upstream.hasReached(marker, logged);
        }
    }

    /** One call, and how far it has come. */
    private final class Wait {
        private final long sourceId;
        private volatile String name;
        private volatile boolean marked;
        private volatile @Nullable FreshetException markFailure;

        Wait(long sourceId) {
            this.sourceId = sourceId;
            this.name = Long.toString(sourceId);
        }

        Mono<Goal> mark() {
            return store.timeline()
                    .fresh()
                    .flatMap(before -> store.catalog().at(before.catalogTime()).flatMap(catalog -> {
                        Source source = catalog.find(Source.class, sourceId).orElseThrow(this::dropped);
                        name = source.name();
                        Upstream upstream = upstream(Assignment.of(catalog, source));
                        return upstream.mark(catalog.dependents(Mirror.class, sourceId))
                                .map(marker -> new Goal(upstream, marker));
                    }))
                    .doOnError(FreshetException.class, failure -> markFailure = failure)
                    .retryWhen(Backoff.upTo(LONGEST_RETRY_DELAY)
                            .filter(failure ->
                                    failure instanceof FreshetException known && known.code() != ErrorCode.NOT_FOUND));
        }

        Mono<Long> untilLogged(Goal goal) {
            marked = true;
            markFailure = null;
            return store.timeline()
                    .updates()
                    .map(this::frontier)
                    .filter(log -> log.loggedPosition() >= goal.marker().position())
                    .distinctUntilChanged(SourceFrontier::loggedSequence)
                    .onBackpressureLatest()
                    .concatMap(log -> store.log().resume(sourceId), 0)
                    .filter(goal::isReachedAt)
                    .next()
                    .map(LogWriter.Resume::sequence);
        }

        Mono<Long> explainTimeout(Duration timeout) {
            return store.statuses()
                    .all()
                    .timeout(STATUS_TIMEOUT)
                    .onErrorReturn(Map.of())
                    .flatMap(statuses -> Mono.error(timedOut(timeout, statuses.get(sourceId))));
        }

        private FreshetException timedOut(Duration timeout, @Nullable SourceStatus status) {
            FreshetException last = status == null || status.failure() == null ? markFailure : status.failure();
            String detail = "waited " + timeout.toMillis() + " ms for source \"" + name + "\" to "
                    + (marked ? "read all that its upstream had committed" : "reach its upstream")
                    + (status == null ? "" : "; it is " + status.state().wireName())
                    + (status == null || status.lag() == null
                            ? ""
                            : ", " + status.lag().toSeconds() + " s behind")
                    + (last == null ? "" : "; its last error: " + last.detail());
            FreshetException timedOut = new FreshetException(ErrorCode.TIMEOUT, detail);
            if (status != null && status.state() == SourceStatus.State.PAUSED) {
                return timedOut.withHint("Let it go on with ALTER SOURCE ... RESUME.");
            }
            return last == null || last.hint() == null ? timedOut : timedOut.withHint(last.hint());
        }

        private SourceFrontier frontier(Frontiers frontiers) {
            return frontiers.source(sourceId).orElseThrow(this::dropped);
        }

        private FreshetException dropped() {
            return new FreshetException(ErrorCode.NOT_FOUND, "source \"" + name + "\" has been dropped");
        }
    }
}
