package dev.freshet.dataflow.plan;

import dev.freshet.dataflow.expression.Expression;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows whose first key columns equal some values, and whose next one may have to lie in a range. It means what the
 * SQL comparisons mean, so NULL on either side passes none and no filter need repeat them. Values read no column, and are
 * of their column's family, as a {@link Plan.Join}'s keys are.
 *
 * @param key the relation's key, or that of one of its indexes
 * @param partitions if the key starts with the number of a range, which ranges are sought in. The other conditions are then
 *     on the rest of the key
 */
public record Seek(
        List<Integer> key,
        List<Expression> equal,
        @Nullable Bound lower,
        @Nullable Bound upper,
        @Nullable Partitions partitions) {
    public Seek {
        key = List.copyOf(key);
        equal = List.copyOf(equal);
        if ((partitions == null ? 0 : 1) + equal.size() + (lower == null && upper == null ? 0 : 1) > key.size()) {
            throw new IllegalArgumentException("more conditions than the key " + key + " has columns");
        }
    }

    public Seek(List<Integer> key, List<Expression> equal, @Nullable Bound lower, @Nullable Bound upper) {
        this(key, equal, lower, upper, null);
    }

    /** This seek within some ranges, whose numbers are in a column that precedes its key. */
    public Seek within(int rangeColumn, Partitions ranges) {
        return new Seek(Stream.concat(Stream.of(rangeColumn), key.stream()).toList(), equal, lower, upper, ranges);
    }

    /** The key's columns that {@link #equal} and then the bounds apply to. */
    public List<Integer> comparedColumns() {
        return partitions == null ? key : key.subList(1, key.size());
    }

    /** One end of the range. */
    public record Bound(Expression value, boolean inclusive) {}

    /** The first columns of the key, on which there are conditions. */
    public List<Integer> boundColumns() {
        return key.subList(0, (partitions == null ? 0 : 1) + equal.size() + (lower == null && upper == null ? 0 : 1));
    }
}
