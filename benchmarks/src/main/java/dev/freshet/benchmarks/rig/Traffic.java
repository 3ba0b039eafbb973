package dev.freshet.benchmarks.rig;

import dev.freshet.testkit.UncheckedSqlException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** Updates one random order after another, at a steady rate, until it is closed. */
public final class Traffic implements AutoCloseable {
    private final CompletableFuture<Void> writing;
    private volatile boolean closed;

    public Traffic(Shop shop, int orders, int perSecond) {
        writing = CompletableFuture.runAsync(() -> write(shop, orders, perSecond), work -> new Thread(work).start());
    }

    @Override
    public void close() {
        closed = true;
        writing.join();
    }

    private void write(Shop shop, int orders, int perSecond) {
        Random random = new Random(orders);
        try (Connection connection = shop.database().connect();
                PreparedStatement update = connection.prepareStatement(
                        "UPDATE " + shop.name() + ".orders SET total = total + 1 WHERE id = ?")) {
            for (long due = System.nanoTime(); !closed; due += 1_000_000_000L / perSecond) {
                LockSupport.parkNanos(due - System.nanoTime());
                update.setLong(1, random.nextInt(orders) + 1);
                update.execute();
            }
        } catch (SQLException e) {
            throw new UncheckedSqlException(e);
        }
    }
}
