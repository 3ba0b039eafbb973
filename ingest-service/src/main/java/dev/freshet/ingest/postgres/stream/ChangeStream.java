package dev.freshet.ingest.postgres.stream;

import dev.freshet.ingest.postgres.connection.Address;
import dev.freshet.ingest.postgres.connection.DriverFailures;
import dev.freshet.ingest.postgres.connection.Sql;
import dev.freshet.ingest.postgres.table.FollowedTables;
import dev.freshet.ingest.upstream.Changes;
import dev.freshet.store.source.Boundary;
import io.netty.buffer.ByteBuf;
import io.netty.channel.EventLoop;
import io.netty.util.ReferenceCounted;
import io.r2dbc.postgresql.PostgresqlConnectionFactory;
import io.r2dbc.postgresql.api.PostgresqlReplicationConnection;
import io.r2dbc.postgresql.replication.LogSequenceNumber;
import io.r2dbc.postgresql.replication.ReplicationRequest;
import io.r2dbc.postgresql.replication.ReplicationStream;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;
import reactor.core.publisher.Mono;

/**
 * Reads a slot for one subscriber. It goes on decoding while the subscriber is busy, until the decoder is full; then it
 * stops reading, and the socket holds the server back.
 */
public final class ChangeStream {
    public static final String PURPOSE = "stream";

    private static final Logger LOG = LoggerFactory.getLogger(ChangeStream.class);

    private static final Duration LONGEST_GATHERING = Duration.ofMillis(400);
    private static final Duration GATHERING_AFTER_A_STALL = Duration.ofMillis(6);

    private final Address address;
    private final int majorVersion;
    private final ReplicationRequest request;
    private final @Nullable Boundary stored;
    private final FollowedTables tables;
    private volatile @Nullable ReplicationStream stream;

    /**
     * A stream that has not connected.
     *
     * @param name of the slot
     * @param from the slot's position
     * @param stored a later boundary that has been stored, if any: the stream is passed over until it comes again
     */
    public ChangeStream(
            Address address,
            int majorVersion,
            String name,
            String publication,
            long from,
            @Nullable Boundary stored,
            FollowedTables tables) {
        this.stored = stored;
        this.address = address;
        this.majorVersion = majorVersion;
        this.tables = tables;
        ReplicationRequest.LogicalReplicationRequestBuilder builder = ReplicationRequest.logical()
                .slotName(name)
                .startPosition(LogSequenceNumber.valueOf(from))
                .statusInterval(StatusReports.DRIVER_INTERVAL);
        builder.slotOption("proto_version", 1);
        // It is a list of identifiers, which the driver puts between single quotes as it is.
        builder.slotOption("publication_names", Sql.quote(publication).replace("'", "''"));
        builder.slotOption("messages", true);
        this.request = builder.build();
    }

    public Flux<Changes> changes() {
        return Flux.create(sink -> new Reader(sink).start());
    }

    /** Takes effect with the next report to the server. */
    public void acknowledge(long position) {
        ReplicationStream open = stream;
        if (open != null) {
            open.setFlushedLSN(LogSequenceNumber.valueOf(position));
            open.setAppliedLSN(LogSequenceNumber.valueOf(position));
        }
    }

    /** Confined to the connection's event loop. */
    private final class Reader implements StreamTap.Reader {
        private final FluxSink<Changes> sink;
        private final PgOutputDecoder decoder = new PgOutputDecoder(tables, stored);
        private final StreamLoop loops = new StreamLoop();
        private final EventLoop loop = loops.loop();
        private final StreamTap tap = new StreamTap(this);
        private final Disposable.Swap opening = Disposables.swap();
        private final Disposable.Swap reports = Disposables.swap();
        private @Nullable PostgresqlReplicationConnection connection;
        private Disposable gathering = Disposables.disposed();
        private boolean gatheringBacklog;
        private boolean gathered;
        private boolean closed;

        Reader(FluxSink<Changes> sink) {
            this.sink = sink;
        }

        void start() {
            loop.execute(this::connect);
            sink.onRequest(count -> loop.execute(this::goOn));
            sink.onDispose(() -> loop.execute(this::close));
        }

        private void connect() {
            opening.update(Mono.defer(() -> new PostgresqlConnectionFactory(address.reactive(PURPOSE, majorVersion)
                                    .loopResources(loops)
                                    .build())
                            .replication())
                    .timeout(Duration.ofSeconds(30))
                    .subscribe(connected -> loop.execute(() -> startReplication(connected)), this::fail));
        }

        private void startReplication(PostgresqlReplicationConnection connected) {
            connection = connected;
            if (!closed) {
                // This Mono's subscription carries the whole stream, so no operator may cancel it after its value.
                Mono.fromRunnable(() -> tap.install(loops.channel()))
                        .thenMany(Flux.defer(
                                () -> connected.startReplication(request).flux()))
                        .doOnDiscard(ReferenceCounted.class, ChangeStream::release)
                        .subscribe(this::follow, this::fail);
            }
        }

        private void follow(ReplicationStream started) {
            stream = started;
            reports.update(StatusReports.start(started, tap::sentPosition, loop));
            // The tap has taken the changes, so this tells only how the stream ends.
            started.map(message -> true)
                    .doOnDiscard(ReferenceCounted.class, ChangeStream::release)
                    .subscribe(null, this::fail, () -> fail(new IOException("the server ended the stream")));
            if (closed) {
                close();
            }
        }

        @Override
        public boolean isBehind() {
            return !closed && decoder.isInBacklog();
        }

        @Override
        public void idle() {
            if (gatheringBacklog) {
                gathered = true;
                drain();
            }
        }

        @Override
        public boolean hasRoom() {
            return closed || !decoder.isFull();
        }

        @Override
        public void read(ByteBuf message, long sentAt) {
            if (!closed) {
                try {
                    decoder.decode(message, sentAt);
                } catch (RuntimeException e) {
                    closed = true;
                    sink.error(e);
                }
                drain();
            }
        }

        private void goOn() {
            drain();
            tap.resume();
        }

        private void fail(Throwable failure) {
            loop.execute(() -> {
                if (!closed) {
                    closed = true;
                    sink.error(DriverFailures.explain(address, failure));
                }
            });
        }

        private void drain() {
            if (!closed && decoder.isReady() && sink.requestedFromDownstream() > 0 && !gathers()) {
                gathering.dispose();
                gathering = Disposables.disposed();
                gatheringBacklog = false;
                gathered = false;
                sink.next(decoder.take());
            }
        }

        /**
         * A backlog is handed on in full appends, since each stage's cost for a row falls as its batches grow. Commits that
         * a stall has held up come close together, and all but the first would queue behind it at every stage.
         */
        private boolean gathers() {
            boolean backlog = decoder.isInBacklog();
            // The recent commits that end a backlog are late too, but must not wait out its timer.
            boolean stalled = decoder.isLate() && !gatheringBacklog;
            if (gathered || decoder.isFull() || !(backlog || stalled)) {
                return false;
            }
            if (gathering.isDisposed()) {
                gatheringBacklog = backlog;
                gathering = Mono.delay(backlog ? LONGEST_GATHERING : GATHERING_AFTER_A_STALL)
                        .subscribe(elapsed -> loop.execute(() -> {
                            gathered = true;
                            goOn();
                        }));
            }
            return true;
        }

        /** What is still on its way is read off and ignored, since cancelling would strand buffers in the driver's queues. */
        private void close() {
            closed = true;
            reports.dispose();
            gathering.dispose();
            tap.resume();
            ReplicationStream open = stream;
            if (open != null) {
                // The call itself ends the copy. Its Mono would only wait for the server.
                Mono<Void> unused = open.close();
            }
            opening.dispose();
            (connection == null ? Mono.<Void>empty() : connection.close())
                    .timeout(Duration.ofSeconds(5))
                    .doOnError(e -> LOG.debug("Could not close the stream from {} in good order", address, e))
                    .onErrorComplete()
                    // The wait times out if the process is paused meanwhile. The loop ends all the same.
                    .then(Mono.defer(loops::disposeLater).onErrorComplete())
                    .subscribe();
        }
    }

    private static void release(ReferenceCounted message) {
        if (message.refCnt() > 0) {
            message.release();
        }
    }
}
