package dev.freshet.ingest.kafka;

import static java.util.Objects.requireNonNull;

import dev.freshet.ingest.kafka.TopicStream.Stretch;
import dev.freshet.ingest.kafka.client.ClientSettings;
import dev.freshet.ingest.kafka.client.Cursor;
import dev.freshet.ingest.kafka.client.KafkaLink;
import dev.freshet.ingest.kafka.fetch.Fetcher;
import dev.freshet.ingest.upstream.Changes;
import dev.freshet.ingest.upstream.Obstacles;
import dev.freshet.ingest.upstream.Session;
import dev.freshet.ingest.upstream.UpstreamSnapshot;
import dev.freshet.ingest.upstream.Verdict;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.store.database.ConflictException;
import dev.freshet.store.source.LogWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** One attempt to read a cluster. Its stream reads only while a stretch is asked for, so a slow store holds it back. */
final class KafkaSession implements Session {
    private final ClientSettings settings;
    private final KafkaLink control;
    private final KafkaLink link;
    private final Obstacles obstacles;
    private final Requests requests = new Requests();
    private final Sinks.Many<Stretch> stored = Sinks.many().multicast().directBestEffort();
    private volatile @Nullable TopicStream stream;
    private volatile @Nullable Stretch delivered;

    KafkaSession(ClientSettings settings, KafkaLink control, Obstacles obstacles) {
        this.settings = settings;
        this.control = control;
        this.link = new KafkaLink(settings, "stream");
        this.obstacles = obstacles;
    }

    /** Readers do not get in each other's way, and only one can write to the store. */
    @Override
    public Mono<Void> takeOver() {
        return Mono.empty();
    }

    @Override
    public Mono<Void> start(LogWriter.@Nullable Resume resume, List<Mirror> mirrors) {
        return follow(mirrors)
                .then(link.call(cluster -> new TopicStream(cluster, new Fetcher(link.consumer()), requests, resume)))
                .doOnNext(started -> stream = started)
                .then();
    }

    @Override
    public Mono<Void> follow(List<Mirror> mirrors) {
        return Mono.fromRunnable(() -> requests.follow(mirrors));
    }

    @Override
    public Flux<Changes> changes() {
        return link.call(cluster ->
                        requireNonNull(stream, "the session has not started").next())
                .map(stretch -> {
                    delivered = stretch;
                    reportHalts(stretch.state());
                    return new Changes(stretch.operations(), stretch.boundary());
                })
                .repeat();
    }

    @Override
    public Mono<Verdict> verify() {
        return Mono.fromSupplier(() -> requireNonNull(delivered).verdict());
    }

    @Override
    public void acknowledge(long position) {
        // It fails only if no snapshot is waiting.
        Sinks.EmitResult unused = stored.tryEmitNext(requireNonNull(delivered));
    }

    /** Offsets also count what is aborted, compacted away or replaced, so there may be far fewer rows. */
    @Override
    public Mono<Long> estimateRows(Mirror mirror) {
        return control.call(cluster -> cluster.topics(List.of(mirror.table().name())).values().stream()
                .mapToLong(topic -> Math.max(
                        0, cluster.end(topic).sum() - cluster.start(topic).sum()))
                .sum());
    }

    @Override
    public UpstreamSnapshot newSnapshot() {
        return new TopicSnapshot(new KafkaLink(settings, "snapshot"), this::awaitStored);
    }

    @Override
    public void close() {
        link.close();
    }

    void requestBoundary() {
        requests.boundary();
    }

    /**
     * The next stored boundary at which a mirror has reached a goal. One that is only in memory would not do: after a
     * crash its position would come to stand for other offsets.
     */
    private Mono<TopicSnapshot.Pin> awaitStored(Mirror mirror, Cursor goal) {
        String topic = mirror.table().name();
        return stored.asFlux()
                .<TopicSnapshot.Pin>handle((stretch, sink) -> {
                    Cursor cursor = stretch.state().cursors().get(topic);
                    if (!stretch.verdict().followed().contains(mirror.id())) {
                        sink.error(new ConflictException("the mirror of topic " + topic + " is no longer followed"));
                    } else if (stretch.state().mirrors().contains(mirror.id())
                            && requireNonNull(cursor).hasReached(goal)) {
                        requests.awaitingSnapshots().remove(mirror.id());
                        sink.next(new TopicSnapshot.Pin(stretch.boundary().position(), cursor));
                    }
                })
                .next()
                .doOnRequest(count -> {
                    requests.awaitingSnapshots().add(mirror.id());
                    requests.boundary();
                });
    }

    private void reportHalts(ResumeState state) {
        state.halts().values().stream()
                .findFirst()
                .ifPresentOrElse(
                        halt -> obstacles.report(ResumeState.Halt.class, halt.explain()),
                        () -> obstacles.clear(ResumeState.Halt.class));
    }
}
