package dev.freshet.dataflow.plan;

import dev.freshet.dataflow.expression.Expression;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows whose first key columns equal some values, and whose next one may have to lie in a range. It means what the
 * SQL comparisons mean, so NULL on either side passes none and no filter need repeat them. Values read no column, and are
 * of their column's family, as a {@link Plan.Join}'s keys are.
 *
 * @param key the relation's key, or that of one of its indexes
 */
public record Seek(
        List<Integer> key,
        List<Expression> equal,
        @Nullable Bound lower,
        @Nullable Bound upper) {
    public Seek {
        key = List.copyOf(key);
        equal = List.copyOf(equal);
        if (equal.size() + (lower == null && upper == null ? 0 : 1) > key.size()) {
            throw new IllegalArgumentException("more conditions than the key " + key + " has columns");
        }
    }

    /** One end of the range. */
    public record Bound(Expression value, boolean inclusive) {}

    /** The first columns of the key, on which there are conditions. */
    public List<Integer> boundColumns() {
        return key.subList(0, equal.size() + (lower == null && upper == null ? 0 : 1));
    }
}
