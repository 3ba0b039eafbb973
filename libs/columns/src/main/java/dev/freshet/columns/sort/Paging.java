package dev.freshet.columns.sort;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/** The process's {@link Pager}, and how much it has moved. There is one because there is one heap. */
public final class Paging {
    private static final AtomicReference<Pager> PAGER = new AtomicReference<>(Pager.NONE);
    private static final AtomicLong TURNOVER = new AtomicLong();
    private static final ThreadLocal<long[]> READ = ThreadLocal.withInitial(() -> new long[1]);

    private Paging() {}

    /** Gives it the chunks that are made from now on. */
    public static void install(Pager pager) {
        PAGER.set(pager);
    }

    /** Does nothing if another has taken its place. Its pages can still be read. */
    public static void uninstall(Pager pager) {
        PAGER.compareAndSet(pager, Pager.NONE);
    }

    /** A pager calls this when rows come back from disk, and not when a cache had them. */
    public static void noteRead(long bytes) {
        TURNOVER.addAndGet(bytes);
        READ.get()[0] += bytes;
    }

    public static long bytesReadByThisThread() {
        return READ.get()[0];
    }

    static Pager pager() {
        return requireNonNull(PAGER.get());
    }

    static void noteSpilled(long bytes) {
        TURNOVER.addAndGet(bytes);
    }

    /** The bytes that have left the heap or come back to it. */
    static long turnover() {
        return TURNOVER.get();
    }
}
