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
import org.reactivestreams.Subscription;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;
import reactor.core.publisher.Mono;
import reactor.netty.resources.LoopResources;

/**
 * Reads a slot for one subscriber. It goes on decoding while the subscriber is busy, until the decoder is full; then it
 * stops asking for messages, and the socket holds the server back.
 */
public final class ChangeStream {
    public static final String PURPOSE = "stream";

    private static final Logger LOG = LoggerFactory.getLogger(ChangeStream.class);

    private static final Duration LONGEST_GATHERING = Duration.ofMillis(400);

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

    /** Confined to the connection's event loop: the driver hands messages over on whichever thread asks for them. */
    private final class Reader extends BaseSubscriber<Boolean> {
        private final FluxSink<Changes> sink;
        private final PgOutputDecoder decoder = new PgOutputDecoder(tables, stored);
        private final LoopResources loops = LoopResources.create("upstream-stream", 1, true);
        private final EventLoop loop =
                loops.onClient(LoopResources.DEFAULT_NATIVE).next();
        private final Disposable.Swap opening = Disposables.swap();
        private final Disposable.Swap reports = Disposables.swap();
        private @Nullable PostgresqlReplicationConnection connection;
        private Disposable gathering = Disposables.disposed();
        private boolean gathered;
        private boolean mayRequest;
        private boolean closed;

        Reader(FluxSink<Changes> sink) {
            this.sink = sink;
        }

        void start() {
            loop.execute(this::connect);
            sink.onRequest(count -> loop.execute(this::drain));
            sink.onDispose(() -> loop.execute(this::close));
        }

        private void connect() {
            opening.update(Mono.defer(() -> new PostgresqlConnectionFactory(address.reactive(PURPOSE, majorVersion)
                                    .loopResources(loops)
                                    .build())
                            .replication())
                    .timeout(Duration.ofSeconds(30))
                    .subscribe(connected -> loop.execute(() -> startReplication(connected)), this::hookOnError));
        }

        private void startReplication(PostgresqlReplicationConnection connected) {
            connection = connected;
            if (!closed) {
                // This Mono's subscription carries the whole stream, so no operator may cancel it after its value.
                connected
                        .startReplication(request)
                        .flux()
                        .doOnDiscard(ReferenceCounted.class, ChangeStream::release)
                        .subscribe(this::read, this::hookOnError);
            }
        }

        private void read(ReplicationStream started) {
            stream = started;
            reports.update(StatusReports.start(started, loop));
            started.map(this::decode)
                    .doOnDiscard(ReferenceCounted.class, ChangeStream::release)
                    .subscribe(this);
            if (closed) {
                close();
            }
        }

        /** The driver releases the buffer afterwards. */
        private Boolean decode(ByteBuf message) {
            if (!closed) {
                try {
                    decoder.decode(message);
                } catch (RuntimeException e) {
                    closed = true;
                    sink.error(e);
                }
            }
            return true;
        }

        @Override
        protected void hookOnSubscribe(Subscription subscription) {
            mayRequest = true;
            drain();
        }

        @Override
        protected void hookOnNext(Boolean decoded) {
            mayRequest = true;
            drain();
        }

        @Override
        protected void hookOnComplete() {
            hookOnError(new IOException("the server ended the stream"));
        }

        @Override
        protected void hookOnError(Throwable failure) {
            loop.execute(() -> {
                if (!closed) {
                    closed = true;
                    sink.error(DriverFailures.explain(address, failure));
                }
            });
        }

        private void drain() {
            if (closed) {
                return;
            }
            if (decoder.isReady() && sink.requestedFromDownstream() > 0 && !gathers()) {
                gathering.dispose();
                gathering = Disposables.disposed();
                gathered = false;
                sink.next(decoder.take());
            }
            if (mayRequest && !decoder.isFull()) {
                mayRequest = false;
                request(1);
            }
        }

        /** A backlog is handed on in full appends, since each stage's cost for a row falls as its batches grow. */
        private boolean gathers() {
            if (gathered || decoder.isFull() || !decoder.isInBacklog()) {
                return false;
            }
            if (gathering.isDisposed()) {
                gathering = Mono.delay(LONGEST_GATHERING)
                        .subscribe(elapsed -> loop.execute(() -> {
                            gathered = true;
                            drain();
                        }));
            }
            return true;
        }

        /** Cancelling would strand the buffers in the driver's queues, so they are read off and ignored instead. */
        private void close() {
            closed = true;
            reports.dispose();
            gathering.dispose();
            requestUnbounded();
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
