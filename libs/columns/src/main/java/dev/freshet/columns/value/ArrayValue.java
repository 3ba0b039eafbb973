package dev.freshet.columns.value;

import dev.freshet.columns.vector.Column;
import java.util.List;

/**
 * An array taken apart. The empty array has no dimensions.
 *
 * @param elements every element, the last dimension varying fastest
 */
public record ArrayValue(List<Dimension> dimensions, Column elements) {
    public record Dimension(int lowerBound, int length) {
        public int upperBound() {
            return lowerBound + length - 1;
        }
    }

    public ArrayValue {
        dimensions = List.copyOf(dimensions);
        long count = dimensions.isEmpty() ? 0 : 1;
        for (Dimension dimension : dimensions) {
            count *= dimension.length();
        }
        if (count != elements.size() || (count == 0 && !dimensions.isEmpty())) {
            throw new IllegalArgumentException(elements.size() + " elements in dimensions " + dimensions);
        }
    }

    /** An array of one dimension, counted from 1. */
    public static ArrayValue of(Column elements) {
        return new ArrayValue(elements.size() == 0 ? List.of() : List.of(new Dimension(1, elements.size())), elements);
    }
}
