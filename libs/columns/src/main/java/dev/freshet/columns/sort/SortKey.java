package dev.freshet.columns.sort;

import java.io.Serializable;
import java.util.function.IntUnaryOperator;

/** One column of an order. {@code nullsFirst} holds whichever way the values go. */
public record SortKey(int column, boolean descending, boolean nullsFirst) implements Serializable {
    /** SQL's default: ascending, with NULLs last. */
    public static SortKey ascending(int column) {
        return new SortKey(column, false, false);
    }

    /** The same key on a column that has moved. */
    public SortKey remap(IntUnaryOperator newIndex) {
        return new SortKey(newIndex.applyAsInt(column), descending, nullsFirst);
    }
}
