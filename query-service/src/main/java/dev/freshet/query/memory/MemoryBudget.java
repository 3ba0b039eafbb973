package dev.freshet.query.memory;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.dataflow.operator.Supervisor;
import dev.freshet.service.work.Workers;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The heap that all running queries and view steps together may gather. When they want more, one that holds more than its
 * share is stopped.
 */
public final class MemoryBudget {
    private final long capacityBytes;
    private final AtomicLong heldBytes = new AtomicLong();
    private final AtomicInteger holders = new AtomicInteger();

    public MemoryBudget(long capacityBytes) {
        this.capacityBytes = capacityBytes;
    }

    /** A quarter of the heap, since sorting what has been gathered takes as much again, and relations need the rest. */
    public static MemoryBudget ofHeap() {
        return new MemoryBudget(Runtime.getRuntime().maxMemory() / 4);
    }

    /** An account for one computation at a time, which also ends it when its subscriber has left. */
    public Account newAccount() {
        return new Account();
    }

    /** What one computation holds. Closing it gives that back, after which it can be used again. */
    public final class Account implements Supervisor, AutoCloseable {
        private long ownBytes;

        private Account() {}

        @Override
        public void check(long bytes) {
            Workers.checkCancelled();
            if (bytes != ownBytes
                    && set(bytes) > capacityBytes
                    && bytes >= capacityBytes / Math.max(1, holders.get())) {
                throw new FreshetException(
                                ErrorCode.TOO_LARGE,
                                "the query needs more memory than is left of the " + (capacityBytes >> 20)
                                        + " MB that queries may use")
                        .withHint(
                                "Check it for a missing join condition, or give the server a larger heap, as with JAVA_OPTS=-Xmx8g.");
            }
        }

        @Override
        public void close() {
            set(0);
        }

        private long set(long bytes) {
            holders.addAndGet(Long.signum(bytes) - Long.signum(ownBytes));
            long total = heldBytes.addAndGet(bytes - ownBytes);
            ownBytes = bytes;
            return total;
        }
    }
}
