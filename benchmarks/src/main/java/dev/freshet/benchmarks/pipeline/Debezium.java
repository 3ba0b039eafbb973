package dev.freshet.benchmarks.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.embedded.Folders;
import io.debezium.embedded.Connect;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.RecordChangeEvent;
import io.debezium.engine.format.ChangeEventFormat;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/** Debezium's embedded engine with a stock connector, which only reads: its records are neither converted nor stored. */
final class Debezium implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(20);

    private static final Map<String, String> TUNING = Map.of(
            "snapshot.mode",
            "no_data",
            "max.batch.size",
            "8192",
            "max.queue.size",
            "32768",
            "poll.interval.ms",
            "5",
            "offset.flush.interval.ms",
            "1000",
            "extended.headers.enabled",
            "false",
            "tombstones.on.delete",
            "false");

    private final Path folder = Folders.createTemporary("freshet-debezium-");
    private final Properties settings = new Properties();
    private volatile boolean streaming;
    private long orders;
    private BigDecimal total = BigDecimal.ZERO;
    private long firstAt;
    private long lastAt;

    /** Starts to follow a shop, and stops once it has seen a write that does not touch the orders. */
    Debezium(Map<String, String> connection, Runnable write) throws IOException {
        settings.putAll(TUNING);
        settings.putAll(connection);
        settings.putAll(Map.of(
                "name", "peer",
                "topic.prefix", "peer",
                "offset.storage", "org.apache.kafka.connect.storage.FileOffsetBackingStore",
                "offset.storage.file.filename", folder.resolve("offsets").toString(),
                "schema.history.internal", "io.debezium.storage.file.history.FileSchemaHistory",
                "schema.history.internal.file.filename",
                        folder.resolve("history").toString(),
                "include.schema.changes", "false"));
        runUntil(() -> {
            write.run();
            return streaming;
        });
    }

    /** The seconds from the first to the last of some updates of orders, whose totals must have a sum. */
    double read(int updates, BigDecimal expectedTotal) throws IOException {
        runUntil(() -> orders() >= updates);
        assertThat(orders).isEqualTo(updates);
        assertThat(total).isEqualByComparingTo(expectedTotal);
        return (lastAt - firstAt) / 1e9;
    }

    @Override
    public void close() throws IOException {
        Folders.delete(folder);
    }

    private void runUntil(Callable<Boolean> done) throws IOException {
        CompletableFuture<Void> running;
        try (DebeziumEngine<RecordChangeEvent<SourceRecord>> engine = DebeziumEngine.create(
                        ChangeEventFormat.of(Connect.class))
                .using(settings)
                .notifying((batch, committer) -> {
                    take(batch);
                    committer.markProcessed(batch.get(batch.size() - 1));
                    committer.markBatchFinished();
                })
                .build()) {
            running = CompletableFuture.runAsync(engine, work -> new Thread(work).start());
            await().atMost(PATIENCE)
                    .failFast("Debezium stopped", running::isDone)
                    .until(done);
        }
        running.join();
    }

    private synchronized long orders() {
        return orders;
    }

    private synchronized void take(List<RecordChangeEvent<SourceRecord>> batch) {
        for (RecordChangeEvent<SourceRecord> event : batch) {
            if (event.record().topic().endsWith(".orders")) {
                firstAt = orders++ == 0 ? System.nanoTime() : firstAt;
                total = total.add((BigDecimal)
                        ((Struct) event.record().value()).getStruct("after").get("total"));
            }
        }
        streaming = true;
        lastAt = System.nanoTime();
    }
}
