package dev.freshet.store.collection;

import dev.freshet.columns.sort.Chunk;
import dev.freshet.columns.vector.Batch;
import java.util.Arrays;

/** Rows on their way into a stored batch, with the times at which they changed. */
sealed interface BatchPart {
    /** {@link DeltaCodec#ROWS} or {@link DeltaCodec#ERRORS}. */
    long tag();

    int size();

    long retainedBytes();

    Batch rows();

    /** Writes, from {@code offset} on, how long before {@code time} each row changed. */
    void writeAges(long time, long[] ages, int offset);

    /** Rows that all changed at one time. */
    record OfDelta(long tag, long changedAt, Chunk chunk) implements BatchPart {
        @Override
        public int size() {
            return chunk.size();
        }

        @Override
        public long retainedBytes() {
            return chunk.retainedBytes();
        }

        @Override
        public Batch rows() {
            return chunk.batch();
        }

        @Override
        public void writeAges(long time, long[] ages, int offset) {
            Arrays.fill(ages, offset, offset + size(), time - changedAt);
        }
    }

    /** Rows as they were stored in a batch that ends at {@code lastTime}, with their ages as the last column. */
    record OfBatch(long tag, long lastTime, Batch stamped) implements BatchPart {
        @Override
        public int size() {
            return stamped.size();
        }

        @Override
        public long retainedBytes() {
            return stamped.retainedBytes();
        }

        @Override
        public Batch rows() {
            return DeltaCodec.withoutAges(stamped);
        }

        @Override
        public void writeAges(long time, long[] ages, int offset) {
            long[] stored = DeltaCodec.ages(stamped);
            for (int row = 0; row < size(); row++) {
                ages[offset + row] = time - lastTime + stored[row];
            }
        }
    }
}
