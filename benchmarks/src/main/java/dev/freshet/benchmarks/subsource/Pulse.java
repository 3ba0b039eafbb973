package dev.freshet.benchmarks.subsource;

import static org.awaitility.Awaitility.await;

import dev.freshet.benchmarks.rig.Samples;
import dev.freshet.benchmarks.rig.Server;
import dev.freshet.benchmarks.rig.Shop;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Measures how fresh a relation is. One thread counts a value upstream up at a steady pace,
 * whether or not Freshet follows, and another keeps reading it. So a stall counts against every commit that it delays.
 */
final class Pulse implements AutoCloseable {
    private static final long WRITE_MILLIS = 20;
    private static final long READ_PAUSE_MILLIS = 3;

    private record Beat(long count, long committedNanos, Samples into) {}

    private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(2);
    private final Queue<Beat> unseen = new ConcurrentLinkedQueue<>();
    private final Connection upstream;
    private final List<Future<?>> loops;
    private volatile Samples current = new Samples();

    /** Counts in an order's {@code customer_id}, and reads a subsource of the orders. */
    Pulse(Shop shop, Server freshet, String subsource) {
        this(
                shop,
                freshet,
                "UPDATE " + shop.name()
                        + ".orders SET customer_id = customer_id + 1 WHERE id = 1 RETURNING customer_id",
                "SELECT customer_id FROM " + shop.name() + "." + subsource + " WHERE id = 1");
    }

    /** Both statements give the count. */
    Pulse(Shop shop, Server freshet, String write, String read) {
        upstream = shop.database().connect();
        loops = List.of(
                threads.scheduleAtFixedRate(() -> beat(write), 0, WRITE_MILLIS, TimeUnit.MILLISECONDS),
                threads.scheduleWithFixedDelay(
                        () -> saw(Long.parseLong(freshet.sql(read).get(0).get(0))),
                        0,
                        READ_PAUSE_MILLIS,
                        TimeUnit.MILLISECONDS));
    }

    /** Adds, for each commit made during the work, the seconds until a read showed it. */
    void during(Runnable work, Samples into) throws ExecutionException, InterruptedException {
        current = into;
        work.run();
        current = new Samples();
        await().atMost(Duration.ofMinutes(1))
                .until(() -> loops.stream().anyMatch(Future::isDone)
                        || unseen.stream().noneMatch(beat -> beat.into().equals(into)));
        for (Future<?> loop : loops) {
            if (loop.isDone()) {
                loop.get();
            }
        }
    }

    @Override
    public void close() throws SQLException {
        threads.shutdown();
        await().until(threads::isTerminated);
        upstream.close();
    }

    private void beat(String write) {
        try (Statement statement = upstream.createStatement();
                ResultSet written = statement.executeQuery(write)) {
            written.next();
            unseen.add(new Beat(written.getLong(1), System.nanoTime(), current));
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }

    private void saw(long count) {
        long now = System.nanoTime();
        for (Beat beat = unseen.peek(); beat != null && beat.count() <= count; beat = unseen.peek()) {
            beat.into().add((now - beat.committedNanos()) / 1e9);
            unseen.remove();
        }
    }
}
