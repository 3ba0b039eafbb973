package dev.freshet.dataflow.operator;

import dev.freshet.columns.sort.Run;
import dev.freshet.columns.vector.Batch;
import java.util.Iterator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An operator's output in one step. */
@FunctionalInterface
public interface Rows {
    Rows NONE = () -> null;

    /** The next batch, which is not empty and has no zero diff; null at the end, and from then on. */
    @Nullable
    Batch next();

    static Rows of(Run run) {
        return of(run.batches().iterator());
    }

    static Rows of(Iterator<Batch> batches) {
        return () -> batches.hasNext() ? batches.next() : null;
    }

    /** The rows that each item gives, in turn. An item is not looked at before those before it are used up. */
    static <T> Rows concat(Iterator<T> items, Function<T, Rows> rowsOf) {
        return new Rows() {
            private Rows current = NONE;

            @Override
            public @Nullable Batch next() {
                Batch batch = current.next();
                while (batch == null && items.hasNext()) {
                    current = rowsOf.apply(items.next());
                    batch = current.next();
                }
                return batch;
            }
        };
    }
}
