package dev.freshet.ingest.kafka.client;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;

/** The clients of one cluster and the one thread that uses them. Each connects when it is first needed. */
public final class KafkaLink implements AutoCloseable {
    private final ClientSettings settings;
    private final ExecutorService executor;
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile @Nullable Thread thread;
    private @Nullable Cluster cluster;
    private @Nullable Consumer<byte[], byte[]> consumer;

    public KafkaLink(ClientSettings settings, String purpose) {
        this.settings = settings;
        executor = Executors.newSingleThreadExecutor(task -> {
            Thread created = new Thread(task, "kafka-" + purpose);
            created.setDaemon(true);
            thread = created;
            return created;
        });
    }

    /**
     * Runs blocking work once its result is requested, after all earlier calls. Cancelling does not stop work that has
     * begun; {@link #close()} does.
     */
    public <T> Mono<T> call(Function<Cluster, T> work) {
        return Mono.create(sink -> {
            AtomicBoolean requested = new AtomicBoolean();
            AtomicBoolean cancelled = new AtomicBoolean();
            sink.onCancel(() -> cancelled.set(true));
            sink.onRequest(count -> {
                try {
                    if (!requested.getAndSet(true)) {
                        executor.execute(() -> perform(work, sink, cancelled));
                    }
                } catch (RejectedExecutionException e) {
                    sink.error(closedFailure());
                }
            });
        });
    }

    /** For use inside a {@link #call} only. */
    public Consumer<byte[], byte[]> consumer() {
        if (consumer == null) {
            consumer = new KafkaConsumer<>(
                    settings.forConsumer(), new ByteArrayDeserializer(), new ByteArrayDeserializer());
        }
        return consumer;
    }

    /** Returns at once, having interrupted any work. */
    @Override
    public void close() {
        if (closed.getAndSet(true)) {
            return;
        }
        Thread running = thread;
        if (running != null) {
            running.interrupt();
            executor.execute(this::disconnect);
        }
        executor.shutdown();
    }

    private <T> void perform(Function<Cluster, T> work, MonoSink<T> sink, AtomicBoolean cancelled) {
        if (cancelled.get()) {
            return;
        }
        T result;
        try {
            result = work.apply(cluster());
        } catch (RuntimeException | Error e) {
            // A failure that close() has caused must not leave the thread interrupted for the subscriber.
            Thread.interrupted();
            if (!cancelled.get()) {
                sink.error(e instanceof KafkaException failure ? KafkaFailures.explain(settings, failure) : e);
            }
            return;
        }
        sink.success(result);
    }

    private Cluster cluster() {
        if (closed.get()) {
            throw closedFailure();
        }
        if (cluster == null) {
            Greeting.check(settings);
            cluster = new Cluster(Admin.create(settings.forAdmin()));
        }
        return cluster;
    }

    private void disconnect() {
        if (cluster != null) {
            cluster.close();
        }
        if (consumer != null) {
            // Long enough to end its fetch sessions, which the brokers would otherwise keep.
            consumer.close(CloseOptions.timeout(Duration.ofSeconds(1)));
        }
    }

    private FreshetException closedFailure() {
        return new FreshetException(ErrorCode.UPSTREAM_UNREACHABLE, "the connection to " + settings + " was closed");
    }
}
