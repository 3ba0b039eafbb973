package dev.freshet.ingest.postgres;

import static org.awaitility.Awaitility.await;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.ingest.Contents;
import dev.freshet.ingest.TestUpstreams;
import dev.freshet.ingest.upstream.Changes;
import dev.freshet.ingest.upstream.Obstacles;
import dev.freshet.ingest.upstream.Session;
import dev.freshet.ingest.upstream.Upstream;
import dev.freshet.ingest.upstream.UpstreamSnapshot;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.store.source.LogWriter;
import dev.freshet.testkit.TestDatabase;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import reactor.core.Disposable;
import reactor.core.Disposables;

/** A running session on one table, with what it has delivered. */
final class Capture implements AutoCloseable {
    private static final AtomicInteger NAMES = new AtomicInteger();

    final String name = "freshet_capture_" + NAMES.incrementAndGet();
    final Mirror mirror;
    Session session;
    final Map<Object, FreshetException> obstacles = new ConcurrentHashMap<>();
    final List<Changes> delivered = new CopyOnWriteArrayList<>();
    private final Upstream upstream;
    private Disposable.Swap stream = Disposables.swap();

    Capture(TestDatabase database, String table) {
        mirror = new Mirror(1, 0, TestUpstreams.describe(database, table));
        upstream = new PostgresConnector().open(TestUpstreams.endpoint(database), name);
        session = open(null, List.of());
    }

    /** Ends the session at a boundary, lets something happen, and starts another from what would have been stored. */
    void restartAfter(Runnable meanwhile) {
        catchUp();
        Changes last = delivered.get(delivered.size() - 1);
        LogWriter.Resume resume = new LogWriter.Resume(
                1, last.boundary(), session.verify().block().state());

        stream.dispose();
        session.close();
        meanwhile.run();
        stream = Disposables.swap();
        session = open(resume, List.of(mirror));
    }

    private Session open(LogWriter.Resume resume, List<Mirror> mirrors) {
        Session opened = upstream.newSession(new Obstacles() {
            @Override
            public void report(Object activity, FreshetException obstacle) {
                obstacles.put(activity, obstacle);
            }

            @Override
            public void clear(Object activity) {
                obstacles.remove(activity);
            }
        });
        opened.takeOver().then(opened.start(resume, mirrors)).block();
        return opened;
    }

    Capture follow() {
        session.follow(List.of(mirror)).block();
        return this;
    }

    /** Starts the stream if need be, and waits until it has delivered all that is committed. */
    void catchUp() {
        if (stream.get() == null) {
            stream.update(session.changes().subscribe(delivered::add));
        }
        long mark = upstream.mark().block().position();
        await().pollInterval(Duration.ofMillis(5))
                .until(() -> delivered.stream()
                        .anyMatch(changes ->
                                changes.boundary() != null && changes.boundary().position() >= mark));
    }

    /** Takes a snapshot, lets changes happen, and applies them to it. */
    Contents snapshotThen(Runnable changes) {
        Contents contents = new Contents(mirror);
        long position;
        try (UpstreamSnapshot snapshot = session.newSnapshot()) {
            position = snapshot.begin(mirror).block();
            snapshot.rows(mirror).toIterable().forEach(contents::load);
        }
        changes.run();
        catchUp();
        delivered.stream()
                .map(stretch -> stretch.operations().get(mirror.id()))
                .filter(Objects::nonNull)
                .forEach(operations -> contents.apply(operations, position));
        return contents;
    }

    /** Why the mirror has failed, or null. */
    FreshetException failure() {
        return session.verify().block().failures().get(mirror.id());
    }

    @Override
    public void close() {
        stream.dispose();
        session.close();
        upstream.cleanUp().block();
        upstream.close();
    }
}
