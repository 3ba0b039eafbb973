package dev.freshet.ingest.mysql.stream;

import static java.util.Objects.requireNonNull;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.ingest.mysql.binlog.BinlogEngine;
import dev.freshet.ingest.mysql.binlog.Compression;
import dev.freshet.ingest.mysql.binlog.Event;
import dev.freshet.ingest.mysql.connection.BinlogPosition;
import dev.freshet.ingest.mysql.connection.MysqlSql;
import dev.freshet.ingest.mysql.history.History;
import dev.freshet.ingest.mysql.history.Layout;
import dev.freshet.ingest.mysql.history.Renames;
import dev.freshet.ingest.mysql.value.TextEncoding;
import dev.freshet.ingest.upstream.Changes;
import dev.freshet.ingest.upstream.OperationBuffer;
import dev.freshet.ingest.upstream.StreamGap;
import dev.freshet.ingest.upstream.Verdict;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.store.source.Boundary;
import dev.freshet.store.source.LogWriter;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** One reading of a binlog, as stretches of operations. Any thread may call its public methods, and none blocks. */
public final class BinlogStream {
    /** Some changes, and what holds after them. */
    public record Stretch(Changes changes, Verdict verdict, History history) {}

    private final String run;
    private final Progress progress;
    private final Roster roster;
    private final Transactions transactions;
    private final Applier applier;
    private final BinlogEngine engine;
    private final Outlet<Stretch> outlet = new Outlet<>();

    /** There is at most one, since a session changes what it follows one step at a time. */
    private final AtomicReference<@Nullable Runnable> request = new AtomicReference<>();

    private final AtomicReference<@Nullable Boundary> mark = new AtomicReference<>();
    private long collectedBytes;
    private boolean boundaryDue = true;

    /**
     * Goes on from a stored boundary if any of the mirrors was followed there, and otherwise from the binlog's end. It
     * blocks, and connects only when it is subscribed to.
     */
    public BinlogStream(MysqlSql sql, LogWriter.@Nullable Resume stored, List<Mirror> mirrors) throws SQLException {
        BinlogPosition end = sql.binlogEnd();
        run = sql.run();
        boolean foldsNames = sql.server().foldsNames();
        IntFunction<Charset> charsets = TextEncoding.ofCollations(sql);
        roster = new Roster(History.parse(stored == null ? "" : stored.history()), mirrors, foldsNames);
        progress = new Progress(end, roster.all().isEmpty() ? null : stored);
        transactions = new Transactions(map -> !roster.of(map).isEmpty(), charsets);
        applier = new Applier(roster, charsets, foldsNames, new Collector());
        engine = new BinlogEngine(sql.address(), sql.server(), progress.origin());
    }

    public String run() {
        return run;
    }

    public Flux<Stretch> stretches() {
        return outlet.flux(() -> engine.start(new Listener()), engine::wake);
    }

    /** Asks for a boundary, and says what the server's clock was when its binlog ended at a position. */
    public void mark(Boundary end) {
        mark.set(end);
        engine.wake();
    }

    /** Forgets all but some mirrors, and gives those of them that are new. */
    public Mono<List<Mirror>> keepOnly(List<Mirror> mirrors) {
        return between(() -> roster.keepOnly(mirrors));
    }

    public Mono<Renames> renames() {
        return between(() -> roster.history().renames());
    }

    /** Follows a mirror from now on. False if a statement has gone by that may have outdated the layout. */
    public Mono<Boolean> admit(Mirror mirror, Layout layout) {
        return between(() -> {
            boolean current = applier.lastStatement() < layout.from();
            if (current) {
                roster.admit(mirror, layout.notBefore(progress.position()));
            }
            return current;
        });
    }

    public Mono<Boolean> refuse(Mirror mirror, FreshetException why) {
        return between(() -> {
            roster.fail(mirror, why);
            return true;
        });
    }

    public void close() {
        outlet.close();
        engine.stop();
    }

    /** Runs on the stream's thread, between transactions. It never ends if the stream does. */
    private <T> Mono<T> between(Supplier<T> work) {
        return Mono.create(sink -> {
            request.set(() -> sink.success(work.get()));
            engine.wake();
        });
    }

    private void read(Event event) throws IOException, InterruptedException {
        long end = progress.locate(event);
        switch (event.kind()) {
            case FORMAT -> transactions.abandon();
            case PAYLOAD -> {
                try (BufferedInputStream inner = Compression.open(event)) {
                    while (Event.comesNextIn(inner)) {
                        gather(Event.read(inner, 0), end);
                    }
                }
            }
            default -> gather(event, end);
        }
        if (end != 0 && transactions.isBetween()) {
            progress.pass(event, end);
            boundaryDue = true;
            serve();
            if (collectedBytes >= OperationBuffer.FULL_BYTES) {
                give(progress.boundary());
            }
        }
    }

    private void gather(Event event, long end) throws IOException, InterruptedException {
        if (event.kind() == Event.Kind.INCIDENT) {
            throw new StreamGap("the server says that its binlog lacks some changes");
        }
        if (event.kind() == Event.Kind.UNKNOWN) {
            throw new StreamGap("the binlog has an event of the unknown type " + event.type());
        }
        try (Spool committed = transactions.accept(event, progress.position())) {
            if (committed != null && progress.isLive()) {
                applier.apply(committed, end - 1);
            }
        }
    }

    private void serve() {
        while (progress.isLive() && transactions.isBetween() && request.get() != null) {
            requireNonNull(request.getAndSet(null)).run();
            boundaryDue = true;
        }
    }

    /** @param boundary null inside a transaction */
    private void give(@Nullable Boundary boundary) throws InterruptedException {
        Verdict verdict = roster.verdict(new ResumeState(run, progress.fileDigest(), transactions.oldestPrepared()));
        outlet.give(new Stretch(new Changes(roster.takeOperations(), boundary), verdict, roster.history()));
        collectedBytes = 0;
        boundaryDue = false;
    }

    private final class Collector implements Applier.Output {
        @Override
        public void collected(long bytes) throws InterruptedException {
            collectedBytes += bytes;
            if (collectedBytes >= OperationBuffer.PIECE_BYTES) {
                give(null);
            }
        }

        @Override
        public void flush() throws InterruptedException {
            give(progress.boundary());
        }
    }

    private final class Listener implements BinlogEngine.Listener {
        @Override
        public void accept(List<Event> events) throws IOException, InterruptedException {
            for (Event event : events) {
                read(event);
            }
            serve();
            if (!progress.isLive()) {
                return;
            }
            Boundary marked = mark.get();
            if (marked != null && marked.position() <= progress.position() && mark.compareAndSet(marked, null)) {
                progress.reach(progress.position(), marked.upstreamTime());
                boundaryDue = true;
            }
            if (boundaryDue && outlet.isAsked()) {
                give(progress.boundary());
            }
        }

        @Override
        public void ended(Throwable why) {
            try {
                transactions.close();
            } catch (IOException e) {
                why.addSuppressed(e);
            }
            outlet.fail(why);
        }
    }
}
