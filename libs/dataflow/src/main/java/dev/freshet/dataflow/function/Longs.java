package dev.freshet.dataflow.function;

/** Overflow checks that throw nothing, since {@link Math#addExact} pays for a stack trace on every bad row. */
final class Longs {
    private Longs() {}

    static boolean sumFits(long left, long right) {
        long sum = left + right;
        return ((left ^ sum) & (right ^ sum)) >= 0;
    }

    static boolean differenceFits(long left, long right) {
        return ((left ^ right) & (left ^ (left - right))) >= 0;
    }

    static boolean productFits(long left, long right) {
        return Math.multiplyHigh(left, right) == (left * right) >> (Long.SIZE - 1);
    }
}
