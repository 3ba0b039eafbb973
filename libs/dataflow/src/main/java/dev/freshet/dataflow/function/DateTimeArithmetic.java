package dev.freshet.dataflow.function;

import static dev.freshet.columns.value.DateTimes.MICROS_PER_DAY;
import static dev.freshet.dataflow.function.Slots.DATE;
import static dev.freshet.dataflow.function.Slots.INTEGER;
import static dev.freshet.dataflow.function.Slots.INTERVAL;
import static dev.freshet.dataflow.function.Slots.TIME;
import static dev.freshet.dataflow.function.Slots.TIMESTAMP;
import static dev.freshet.dataflow.function.Slots.TIMESTAMPTZ;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.value.DateTimes;
import dev.freshet.columns.value.Interval;
import java.util.List;

/** Moves dates, times and timestamps, and measures between them. The time zone is UTC, so every day is 24 hours. */
final class DateTimeArithmetic {
    private DateTimeArithmetic() {}

    static void define(Library library) {
        commutative(
                library.define("+", "Adds days to a date."),
                DATE,
                INTEGER,
                DATE,
                Kernels.binary(DateTimeArithmetic::plusDays));
        library.define("-", "Subtracts days from a date.")
                .form(List.of(DATE, INTEGER), DATE, Kernels.binary((date, days) -> plusDays(date, -days)));
        library.define("-", "The days between two dates.")
                .form(List.of(DATE, DATE), INTEGER, Kernels.binary(DateTimeArithmetic::daysBetween));
        commutative(
                library.define("+", "A date at a time of day."),
                DATE,
                TIME,
                TIMESTAMP,
                Kernels.binary(DateTimeArithmetic::atTime));

        Library.Forms plus = library.define("+", "Adds an interval: its months, then its days, then its time.");
        Library.Forms minus = library.define("-", "Subtracts an interval: its months, then its days, then its time.");
        commutative(
                plus,
                DATE,
                INTERVAL,
                TIMESTAMP,
                Kernels.toLong(row -> plus(atTime(row.getLong(0), 0), row.interval(1))));
        minus.form(
                List.of(DATE, INTERVAL),
                TIMESTAMP,
                Kernels.toLong(row -> minus(atTime(row.getLong(0), 0), row.interval(1))));
        for (Slot slot : List.of(TIMESTAMP, TIMESTAMPTZ)) {
            commutative(plus, slot, INTERVAL, slot, Kernels.toLong(row -> plus(row.getLong(0), row.interval(1))));
            minus.form(List.of(slot, INTERVAL), slot, Kernels.toLong(row -> minus(row.getLong(0), row.interval(1))));
            library.define("-", "The days and time between two timestamps.")
                    .form(
                            List.of(slot, slot),
                            INTERVAL,
                            Kernels.toInterval(row -> between(row.getLong(0), row.getLong(1))));
        }

        commutative(
                library.define("+", "Moves a time forward, around the clock."),
                TIME,
                INTERVAL,
                TIME,
                Kernels.toLong(row -> moveTime(row, 1)));
        library.define("-", "Moves a time back, around the clock.")
                .form(List.of(TIME, INTERVAL), TIME, Kernels.toLong(row -> moveTime(row, -1)));
        library.define("-", "The interval between two times.")
                .form(
                        List.of(TIME, TIME),
                        INTERVAL,
                        Kernels.toInterval(row -> new Interval(0, 0, row.getLong(0) - row.getLong(1))));
    }

    /** The timestamp of a date at a time of day. An infinity stays one. */
    static long atTime(long date, long time) {
        return DateTimes.isFinite(date) ? DateTimes.timestamp(date, time) : date;
    }

    private static void commutative(Library.Forms forms, Slot left, Slot right, Slot result, Kernel kernel) {
        forms.form(List.of(left, right), result, kernel).form(List.of(right, left), result, Kernels.swapped(kernel));
    }

    private static long plusDays(long date, long days) {
        return DateTimes.isFinite(date) ? DateTimes.checkDate(date + days) : date;
    }

    private static long daysBetween(long later, long earlier) {
        if (!DateTimes.isFinite(later) || !DateTimes.isFinite(earlier)) {
            throw new FreshetException(ErrorCode.OUT_OF_RANGE, "cannot subtract infinite dates");
        }
        return later - earlier;
    }

    static long minus(long timestamp, Interval span) {
        return plus(timestamp, IntervalArithmetic.negate(span));
    }

    static long plus(long timestamp, Interval span) {
        if (!span.isFinite()) {
            long infinity = span.months() > 0 ? DateTimes.INFINITY : DateTimes.NEGATIVE_INFINITY;
            if (!DateTimes.isFinite(timestamp) && timestamp != infinity) {
                throw Errors.outOfRange("timestamp");
            }
            return infinity;
        }
        if (!DateTimes.isFinite(timestamp)) {
            return timestamp;
        }
        long date = DateTimes.dateOf(timestamp);
        long time = DateTimes.timeOf(timestamp);
        // Each step must stay in range, even if the next would lead back into it.
        if (span.months() != 0) {
            date = DateTimes.dateOf(DateTimes.timestamp(plusMonths(date, span.months()), time));
        }
        long moved = DateTimes.timestamp(date + span.days(), time);
        if (!Longs.sumFits(moved, span.micros())) {
            throw Errors.outOfRange("timestamp");
        }
        return DateTimes.checkTimestamp(moved + span.micros());
    }

    /** A day that the new month lacks becomes its last. */
    private static long plusMonths(long date, int months) {
        long fields = DateTimes.packedFields(date);
        long total = (long) DateTimes.year(fields) * Interval.MONTHS_PER_YEAR + DateTimes.month(fields) - 1 + months;
        int year = (int) Math.floorDiv(total, Interval.MONTHS_PER_YEAR);
        int month = Math.floorMod(total, Interval.MONTHS_PER_YEAR) + 1;
        int day = DateTimes.day(fields);
        while (!DateTimes.exists(year, month, day)) {
            day--;
        }
        return DateTimes.days(year, month, day);
    }

    static Interval between(long later, long earlier) {
        if (!DateTimes.isFinite(later) || !DateTimes.isFinite(earlier)) {
            if (later == earlier) {
                throw Errors.outOfRange("interval");
            }
            return later > earlier ? Interval.INFINITY : Interval.NEGATIVE_INFINITY;
        }
        if (!Longs.differenceFits(later, earlier)) {
            throw Errors.outOfRange("interval");
        }
        long micros = later - earlier;
        return new Interval(0, (int) (micros / MICROS_PER_DAY), micros % MICROS_PER_DAY);
    }

    private static long moveTime(Row row, int direction) {
        Interval span = row.interval(1);
        if (!span.isFinite()) {
            throw new FreshetException(
                    ErrorCode.OUT_OF_RANGE,
                    direction > 0
                            ? "cannot add infinite interval to time"
                            : "cannot subtract infinite interval from time");
        }
        return Math.floorMod(row.getLong(0) + direction * span.micros(), MICROS_PER_DAY);
    }
}
