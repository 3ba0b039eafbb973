package dev.freshet.columns.sort;

/** One column of an order. {@code nullsFirst} holds whichever way the values go. */
public record SortKey(int column, boolean descending, boolean nullsFirst) {
    /** SQL's default: ascending, with NULLs last. */
    public static SortKey ascending(int column) {
        return new SortKey(column, false, false);
    }
}
