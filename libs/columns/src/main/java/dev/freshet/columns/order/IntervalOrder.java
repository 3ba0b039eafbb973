package dev.freshet.columns.order;

import dev.freshet.columns.value.DateTimes;
import dev.freshet.columns.value.Interval;
import dev.freshet.columns.vector.Column;

/** Intervals by their length, with a month of 30 days and a day of 24 hours. */
final class IntervalOrder implements ValueOrder {
    private static final long MICROS_PER_MILLI = 1000;

    @Override
    public int compare(Column left, int leftRow, Column right, int rightRow) {
        int byMillis = Long.compare(prefix(left, leftRow), prefix(right, rightRow));
        return byMillis != 0 ? byMillis : Long.compare(spareMicros(left, leftRow), spareMicros(right, rightRow));
    }

    /** The length in whole milliseconds, which always fits a long, as the length in microseconds does not. */
    @Override
    public long prefix(Column column, int row) {
        Interval interval = Interval.read(column, row);
        long days = (long) interval.months() * Interval.DAYS_PER_MONTH + interval.days();
        return days * (DateTimes.MICROS_PER_DAY / MICROS_PER_MILLI)
                + Math.floorDiv(interval.micros(), MICROS_PER_MILLI);
    }

    @Override
    public boolean prefixDecides() {
        return false;
    }

    @Override
    public boolean equalMeansIdentical() {
        return false;
    }

    private static long spareMicros(Column column, int row) {
        return Math.floorMod(Interval.read(column, row).micros(), MICROS_PER_MILLI);
    }
}
