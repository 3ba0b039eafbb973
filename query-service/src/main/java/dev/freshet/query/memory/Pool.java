package dev.freshet.query.memory;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Bytes of one kind that several computations hold. */
final class Pool {
    private final AtomicLong heldBytes = new AtomicLong();
    private final AtomicInteger holders = new AtomicInteger();

    /** What one computation holds. One thread at a time uses it. */
    final class Share {
        private long ownBytes;

        /** Returns whether that is a change. */
        boolean set(long bytes) {
            if (bytes == ownBytes) {
                return false;
            }
            holders.addAndGet(Long.signum(bytes) - Long.signum(ownBytes));
            heldBytes.addAndGet(bytes - ownBytes);
            ownBytes = bytes;
            return true;
        }

        /** Whether all together hold more than a capacity, and this one at least its part of that. */
        boolean exceeds(long capacityBytes) {
            return heldBytes.get() > capacityBytes && ownBytes >= capacityBytes / Math.max(1, holders.get());
        }
    }
}
