package dev.freshet.ingest.kafka;

import dev.freshet.ingest.kafka.client.ClientSettings;
import dev.freshet.ingest.kafka.client.Cursor;
import dev.freshet.ingest.kafka.client.KafkaLink;
import dev.freshet.ingest.upstream.Marker;
import dev.freshet.ingest.upstream.Obstacles;
import dev.freshet.ingest.upstream.Session;
import dev.freshet.ingest.upstream.Upstream;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.store.source.LogWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** One source's cluster, in which the source keeps nothing. */
final class KafkaUpstream implements Upstream {
    private final ClientSettings settings;
    private final KafkaLink control;
    private volatile @Nullable KafkaSession session;

    KafkaUpstream(ClientSettings settings) {
        this.settings = settings;
        this.control = new KafkaLink(settings, "control");
    }

    @Override
    public Mono<Marker> mark() {
        return Mono.fromSupplier(() -> {
            KafkaSession current = session;
            if (current != null) {
                current.requestBoundary();
            }
            return marker(Map.of());
        });
    }

    @Override
    public Mono<Marker> mark(List<Mirror> mirrors) {
        List<String> names =
                mirrors.stream().map(mirror -> mirror.table().name()).toList();
        return control.call(cluster -> {
            Map<String, Cursor> ends =
                    new HashMap<>(cluster.committedEnds(cluster.topics(names).values()));
            names.forEach(name -> ends.putIfAbsent(name, Cursor.DELETED));
            return marker(ends);
        });
    }

    @Override
    public boolean hasReached(Marker marker, LogWriter.Resume stored) {
        return ResumeState.parse(stored.state())
                .hasReached(ResumeState.parse(marker.detail()).cursors());
    }

    @Override
    public String runOf(String state) {
        return ResumeState.parse(state).run();
    }

    @Override
    public Mono<Void> protect() {
        return Mono.empty();
    }

    @Override
    public Mono<Long> retainedBytes() {
        return Mono.empty();
    }

    @Override
    public Session newSession(Obstacles obstacles) {
        KafkaSession made = new KafkaSession(settings, control, obstacles);
        session = made;
        return made;
    }

    @Override
    public Mono<Void> cleanUp() {
        return Mono.empty();
    }

    @Override
    public void close() {
        control.close();
    }

    private static Marker marker(Map<String, Cursor> ends) {
        ResumeState goal = ResumeState.goal(ends);
        return new Marker(goal.run(), 0, goal.format());
    }
}
