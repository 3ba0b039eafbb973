package dev.freshet.ingest.mysql;

import static java.util.Objects.requireNonNull;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.ingest.jdbc.Causes;
import dev.freshet.ingest.mysql.connection.MysqlAddress;
import dev.freshet.ingest.mysql.connection.MysqlFailures;
import dev.freshet.ingest.mysql.connection.MysqlLink;
import dev.freshet.ingest.mysql.history.History;
import dev.freshet.ingest.mysql.history.Layout;
import dev.freshet.ingest.mysql.snapshot.MysqlSnapshot;
import dev.freshet.ingest.mysql.stream.BinlogStream;
import dev.freshet.ingest.mysql.stream.BinlogStream.Stretch;
import dev.freshet.ingest.mysql.table.MysqlTables;
import dev.freshet.ingest.mysql.table.ServerChecks;
import dev.freshet.ingest.upstream.Changes;
import dev.freshet.ingest.upstream.Marker;
import dev.freshet.ingest.upstream.Obstacles;
import dev.freshet.ingest.upstream.Session;
import dev.freshet.ingest.upstream.StreamGap;
import dev.freshet.ingest.upstream.UpstreamSnapshot;
import dev.freshet.ingest.upstream.Verdict;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.store.database.ConflictException;
import dev.freshet.store.source.Boundary;
import dev.freshet.store.source.LogWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** One attempt to read a binlog. */
final class MysqlSession implements Session {
    private record Reached(long position, History history) {}

    private final MysqlAddress address;
    private final Control control;
    private final Obstacles obstacles;
    private final Sinks.Many<Reached> reached = Sinks.many().replay().latest();
    private volatile @Nullable BinlogStream stream;
    private volatile @Nullable Verdict verdict;

    MysqlSession(MysqlAddress address, Control control, Obstacles obstacles) {
        this.address = address;
        this.control = control;
        this.obstacles = obstacles;
    }

    /** Readers do not get in each other's way, and only one can write to the store. */
    @Override
    public Mono<Void> takeOver() {
        return Mono.empty();
    }

    @Override
    public Mono<Void> start(LogWriter.@Nullable Resume resume, List<Mirror> mirrors) {
        return control.call(sql -> {
                    ServerChecks.check(sql);
                    return new BinlogStream(sql, resume, mirrors);
                })
                .doOnNext(made -> stream = made)
                .then();
    }

    @Override
    public Mono<Void> follow(List<Mirror> mirrors) {
        return Mono.using(
                () -> new MysqlLink(address, "pin"),
                link -> stream()
                        .keepOnly(mirrors)
                        .flatMapIterable(fresh -> fresh)
                        .concatMap(new Pins(link, stream(), obstacles)::admit, 0)
                        .then());
    }

    @Override
    public Flux<Changes> changes() {
        return Flux.defer(() -> stream().stretches()).map(this::deliver).onErrorMap(this::explain);
    }

    @Override
    public Mono<Verdict> verify() {
        return Mono.fromSupplier(() -> requireNonNull(verdict));
    }

    /** The server keeps its binlog for a time of its own choosing. */
    @Override
    public void acknowledge(long position) {}

    @Override
    public Mono<Long> estimateRows(Mirror mirror) {
        return control.call(sql -> MysqlTables.estimateRows(sql, mirror.table()));
    }

    @Override
    public UpstreamSnapshot newSnapshot() {
        return new MysqlSnapshot(address, obstacles, this::current);
    }

    @Override
    public void close() {
        BinlogStream started = stream;
        if (started != null) {
            started.close();
        }
    }

    /** Fails if the stream belongs to another run, whose boundaries no marker would accept. */
    void mark(Marker marker, long micros) {
        BinlogStream started = stream;
        if (started == null) {
            return;
        }
        if (!started.run().equals(marker.run())) {
            throw new FreshetException(ErrorCode.UPSTREAM_UNREACHABLE, address + " has been restarted or reset");
        }
        started.mark(new Boundary(marker.position(), micros));
    }

    private BinlogStream stream() {
        return requireNonNull(stream, "the session has not started");
    }

    private Changes deliver(Stretch stretch) {
        verdict = stretch.verdict();
        Boundary boundary = stretch.changes().boundary();
        if (boundary != null) {
            reached.emitNext(new Reached(boundary.position(), stretch.history()), Sinks.EmitFailureHandler.FAIL_FAST);
        }
        return stretch.changes();
    }

    private Throwable explain(Throwable failure) {
        if (failure instanceof StreamGap) {
            return failure;
        }
        return MysqlFailures.code(failure) == MysqlFailures.BINLOG_UNREADABLE
                ? new StreamGap("the binlog was purged or cannot be read: " + Causes.message(failure))
                : MysqlFailures.explain(address, failure);
    }

    /** A mirror's layout once the stream has come to the present. */
    private Mono<Layout> current(Mirror mirror) {
        return control.call(sql -> sql.binlogEnd().packed())
                .flatMap(end ->
                        reached.asFlux().filter(now -> now.position() >= end).next())
                .mapNotNull(now -> now.history().layouts().get(mirror.id()))
                .switchIfEmpty(
                        Mono.error(() -> new ConflictException("mirror " + mirror.id() + " is no longer followed")));
    }
}
