package dev.freshet.ingest.postgres.stream;

import static java.util.Objects.requireNonNull;

import io.netty.channel.EventLoop;
import io.r2dbc.postgresql.replication.LogSequenceNumber;
import io.r2dbc.postgresql.replication.ReplicationStream;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.springframework.util.ReflectionUtils;
import reactor.core.Disposable;

/**
 * Reports a stream's position on a timer, so the server hears from us even while its keepalives lie unread.
 *
 * <p>The driver has a timer for this, but on another thread than its answers to keepalives. When the two collide, as
 * while a server that shuts down asks without pause, either the timer or the stream dies. So this one runs on the
 * connection's own thread, and calls a method that the driver does not publish.
 */
final class StatusReports {
    /** Keeps the driver's timer from ever firing. With zero it would answer keepalives that ask for nothing. */
    static final Duration DRIVER_INTERVAL = Duration.ofDays(36_500);

    private static final long INTERVAL_MILLIS = 500;

    private StatusReports() {}

    /**
     * The driver would take the position that it reports as received from messages that the tap keeps from it. A server
     * whose synchronous standby this is holds back commits with {@code remote_write} until that position passes them.
     */
    static Disposable start(ReplicationStream stream, LongSupplier sentPosition, EventLoop loop) {
        Method send = requireNonNull(
                ReflectionUtils.findMethod(stream.getClass(), "sendStatusUpdate"),
                "this version of r2dbc-postgresql has no sendStatusUpdate");
        Field received = requireNonNull(
                ReflectionUtils.findField(stream.getClass(), "lastReceiveLSN"),
                "this version of r2dbc-postgresql has no lastReceiveLSN");
        ReflectionUtils.makeAccessible(send);
        ReflectionUtils.makeAccessible(received);
        Future<?> timer = loop.scheduleWithFixedDelay(
                () -> {
                    ReflectionUtils.setField(
                            received,
                            stream,
                            Collections.max(List.of(
                                    LogSequenceNumber.valueOf(sentPosition.getAsLong()),
                                    stream.getLastReceiveLSN(),
                                    stream.getLastFlushedLSN())));
                    ReflectionUtils.invokeMethod(send, stream);
                },
                INTERVAL_MILLIS,
                INTERVAL_MILLIS,
                TimeUnit.MILLISECONDS);
        return () -> timer.cancel(false);
    }
}
