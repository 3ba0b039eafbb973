package dev.freshet.query.memory;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.dataflow.operator.Supervisor;
import dev.freshet.service.settings.MemorySettings;
import dev.freshet.service.work.Workers;
import dev.freshet.store.spill.DiskPager;
import java.util.function.LongSupplier;

/**
 * What all running queries and view steps together may gather: on the heap, and in sorted runs, which go to local disk
 * like any other rows. When they want more of either, one that holds more than its share is stopped.
 */
public final class MemoryBudget {
    /** Unless the user has set the disk's limit, runs this many times the size of all relations are taken for a mistake. */
    private static final int MOST_GROWTH = 8;

    private final long heapBytes;
    private final LongSupplier diskBytes;
    private final Pool heap = new Pool();
    private final Pool sorted = new Pool();

    /** @param diskBytes how much more than {@code heapBytes} the sorted runs may take now */
    public MemoryBudget(long heapBytes, LongSupplier diskBytes) {
        this.heapBytes = heapBytes;
        this.diskBytes = diskBytes;
    }

    /** A quarter of the heap, and the disk until it is nearly full, so that it is not a relation that runs out. */
    public static MemoryBudget of(MemorySettings settings, DiskPager pager, LongSupplier relationBytes) {
        return new MemoryBudget(Runtime.getRuntime().maxMemory() / 4, () -> {
            if (pager.isNearlyFull()) {
                return 0;
            }
            return settings.spillLimit() == null ? MOST_GROWTH * relationBytes.getAsLong() : settings.limitBytes();
        });
    }

    /** An account for one computation at a time, which also ends it when its subscriber has left. */
    public Account newAccount() {
        return new Account();
    }

    /** What one computation holds. Closing it gives that back, after which it can be used again. */
    public final class Account implements Supervisor, AutoCloseable {
        private final Pool.Share ofHeap = heap.new Share();
        private final Pool.Share ofSorted = sorted.new Share();

        private Account() {}

        @Override
        public void check(long heldBytes) {
            check(heldBytes, 0);
        }

        @Override
        public void check(long heldBytes, long sortedBytes) {
            Workers.checkCancelled();
            if (ofHeap.set(heldBytes) && ofHeap.exceeds(heapBytes)) {
                throw refusal("memory", heapBytes, "give the server a larger heap, as with JAVA_OPTS=-Xmx8g");
            }
            if (ofSorted.set(sortedBytes) && ofSorted.exceeds(heapBytes)) {
                long capacityBytes = heapBytes + diskBytes.getAsLong();
                if (ofSorted.exceeds(capacityBytes)) {
                    throw refusal(
                            "memory and local disk", capacityBytes, "give the server more disk with --spill-limit");
                }
            }
        }

        @Override
        public void close() {
            ofHeap.set(0);
            ofSorted.set(0);
        }

        private static FreshetException refusal(String room, long capacityBytes, String remedy) {
            return new FreshetException(
                            ErrorCode.TOO_LARGE,
                            "the query needs more " + room + " than is left of the " + (capacityBytes >> 20)
                                    + " MB that queries may use")
                    .withHint("Check it for a missing join condition, or " + remedy + ".");
        }
    }
}
