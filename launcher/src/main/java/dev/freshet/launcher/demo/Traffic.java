package dev.freshet.launcher.demo;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.launcher.client.Client;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The shop's orders, and a dashboard that reads Freshet over HTTP. Both go on whatever else the demo does. */
final class Traffic implements AutoCloseable {
    private static final long MILLIS_BETWEEN_ORDERS = 200;
    private static final long MILLIS_BETWEEN_READS = 50;
    private static final long SECONDS_TO_STOP = 5;
    private static final List<String> READS = List.of("SELECT * FROM orders WHERE id = 1", "SELECT * FROM revenue");

    private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(1 + READS.size());
    private final AtomicLong answered = new AtomicLong();
    private final AtomicLong failed = new AtomicLong();
    private volatile @Nullable FreshetException shopFailure;

    record Reads(long answered, long failed) {}

    Traffic(Shop shop, Client client) {
        repeat(MILLIS_BETWEEN_ORDERS, () -> trade(shop));
        READS.forEach(query -> repeat(MILLIS_BETWEEN_READS, () -> read(client, query)));
    }

    /** The count of reads so far. Fails if the shop has, since there is then nothing more to show. */
    Reads reads() {
        FreshetException failure = shopFailure;
        if (failure != null) {
            throw failure;
        }
        return new Reads(answered.get(), failed.get());
    }

    @Override
    public void close() throws InterruptedException {
        threads.shutdown();
        threads.awaitTermination(SECONDS_TO_STOP, TimeUnit.SECONDS);
    }

    private void repeat(long restMillis, Runnable step) {
        var unused = threads.scheduleWithFixedDelay(step, 0, restMillis, TimeUnit.MILLISECONDS);
    }

    private void trade(Shop shop) {
        try {
            shop.execute("CALL trade()");
        } catch (FreshetException e) {
            shopFailure = e;
        }
    }

    private void read(Client client, String query) {
        try {
            client.run(query);
            answered.incrementAndGet();
        } catch (RuntimeException e) {
            failed.incrementAndGet();
        }
    }
}
