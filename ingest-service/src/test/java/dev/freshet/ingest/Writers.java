package dev.freshet.ingest;

import dev.freshet.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;

/** Overlapping transactions that insert, update, delete and roll back rows of {@code t (id, n)} until closed. */
final class Writers implements AutoCloseable {
    private static final int CONNECTIONS = 2;

    private final AtomicBoolean closed = new AtomicBoolean();
    private final AtomicLong transactions = new AtomicLong();
    private final ExecutorService threads = Executors.newFixedThreadPool(CONNECTIONS);
    private final List<CompletableFuture<Void>> running;

    Writers(TestDatabase database) {
        running = IntStream.range(0, CONNECTIONS)
                .mapToObj(seed -> CompletableFuture.runAsync(() -> write(database, seed), threads))
                .toList();
        awaitMore();
    }

    void awaitMore() {
        long target = transactions.get() + 100;
        RunningIngest.eventually().until(() -> transactions.get() >= target);
    }

    @Override
    public void close() {
        closed.set(true);
        threads.shutdown();
        running.forEach(CompletableFuture::join);
    }

    private void write(TestDatabase database, int seed) {
        Random random = new Random(seed);
        // Each connection has keys of its own, so that none deadlocks.
        IntSupplier key = () -> random.nextInt(200) * CONNECTIONS + seed;
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            while (!closed.get()) {
                statement.execute("""
                        BEGIN;
                        INSERT INTO t VALUES (%d, 0), (%d, 0) ON CONFLICT DO NOTHING;
                        UPDATE t SET n = n + 1 WHERE id = %d;
                        SELECT pg_sleep(0.002);
                        DELETE FROM t WHERE id = %d;
                        %s""".formatted(
                                key.getAsInt(),
                                key.getAsInt(),
                                key.getAsInt(),
                                key.getAsInt(),
                                random.nextInt(10) == 0 ? "ROLLBACK" : "COMMIT"));
                transactions.incrementAndGet();
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
