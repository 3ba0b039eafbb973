package dev.freshet.dataflow.trace;

import java.util.function.IntPredicate;

/** Binary search over positions. */
public final class Search {
    private Search() {}

    /** The first position in {@code [from, to)} that passes a test which all later ones pass too, or else {@code to}. */
    public static int first(int from, int to, IntPredicate test) {
        int low = from;
        int high = to;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (test.test(middle)) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }
}
