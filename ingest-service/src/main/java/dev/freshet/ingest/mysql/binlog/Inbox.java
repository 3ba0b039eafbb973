package dev.freshet.ingest.mysql.binlog;

import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The events between the connection's thread and the engine's. A poll returns the moment there is one. */
final class Inbox {
    private static final long FULL_BYTES = 1 << 20;

    /**
     * What one poll gave.
     *
     * @param end why no more will come, if none will
     */
    record Delivery(List<Event> events, @Nullable Throwable end) {}

    private List<Event> events = new ArrayList<>();
    private long bytes;
    private boolean woken;
    private @Nullable Throwable end;

    synchronized void put(Event event) throws IOException {
        try {
            while (bytes >= FULL_BYTES && end == null) {
                wait();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
        if (end != null) {
            throw new EOFException("the stream has ended");
        }
        events.add(event);
        bytes += event.size();
        notifyAll();
    }

    /** Makes a poll return, even with nothing. */
    synchronized void wake() {
        woken = true;
        notifyAll();
    }

    /** Only the first reason counts. */
    synchronized void end(Throwable why) {
        if (end == null) {
            end = why;
            notifyAll();
        }
    }

    synchronized Delivery poll() throws InterruptedException {
        while (events.isEmpty() && !woken && end == null) {
            wait();
        }
        Delivery delivery = new Delivery(events, end);
        events = new ArrayList<>();
        bytes = 0;
        woken = false;
        notifyAll();
        return delivery;
    }
}
