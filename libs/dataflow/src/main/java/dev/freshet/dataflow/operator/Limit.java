package dev.freshet.dataflow.operator;

import dev.freshet.columns.vector.Batch;
import org.jspecify.annotations.Nullable;

/** For a read: skips some copies of rows and passes some, and then reads no further. */
final class Limit implements Operator {
    private final Operator input;
    private final long offset;
    private final long count;

    Limit(Operator input, long offset, long count) {
        this.input = input;
        this.offset = offset;
        this.count = count;
    }

    @Override
    public Rows open(Step step) {
        return count == 0 ? Rows.NONE : new Window(input.open(step));
    }

    @Override
    public long estimatedRows(Step step) {
        return Math.min(count, input.estimatedRows(step));
    }

    private final class Window implements Rows {
        private final Rows rows;
        private long toSkip = offset;
        private long toPass = count;

        Window(Rows rows) {
            this.rows = rows;
        }

        @Override
        public @Nullable Batch next() {
            while (toPass > 0) {
                Batch batch = rows.next();
                if (batch == null) {
                    break;
                }
                Batch passed = pass(batch);
                if (!passed.isEmpty()) {
                    return passed;
                }
            }
            return null;
        }

        private Batch pass(Batch batch) {
            long[] diffs = new long[batch.size()];
            int passed = 0;
            int end = 0;
            while (end < batch.size() && toPass > 0) {
                long copies = batch.diff(end++);
                long skipped = Math.min(toSkip, copies);
                toSkip -= skipped;
                if (copies > skipped) {
                    diffs[passed] = Math.min(toPass, copies - skipped);
                    toPass -= diffs[passed++];
                }
            }
            Batch kept = passed == batch.size() ? batch : batch.copyRange(end - passed, end);
            return new Batch(kept.columns(), diffs, passed);
        }
    }
}
