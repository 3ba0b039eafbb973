package dev.freshet.columns.value;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Type;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;

/**
 * The proleptic Gregorian calendar over dates (days since 2000-01-01) and timestamps (microseconds since then), within
 * PostgreSQL's ranges. Years are numbered as in {@code java.time}: year 0 is 1 BC. What leaves a range fails as {@link
 * ErrorCode#OUT_OF_RANGE}.
 */
public final class DateTimes {
    public static final long MICROS_PER_SECOND = 1_000_000;
    public static final long MICROS_PER_MINUTE = 60 * MICROS_PER_SECOND;
    public static final long MICROS_PER_HOUR = 60 * MICROS_PER_MINUTE;
    public static final long MICROS_PER_DAY = 24 * MICROS_PER_HOUR;

    /** The digits of a second that a time keeps unless its type says fewer. */
    public static final int MAX_PRECISION = 6;

    /** Days from 1970-01-01 to 2000-01-01. */
    public static final long UNIX_EPOCH_DAYS = 10_957;

    public static final long INFINITY = Long.MAX_VALUE;
    public static final long NEGATIVE_INFINITY = Long.MIN_VALUE;

    private static final long DAYS_PER_400_YEARS = 146_097;

    /** Days from 0000-03-01 to 2000-01-01. */
    private static final long DAYS_BEFORE_EPOCH = 730_425;

    private static final long FIRST_DATE = days(-4713, 11, 24);
    private static final long END_DATE = days(5_874_898, 1, 1);
    private static final long END_TIMESTAMP_DATE = days(294_277, 1, 1);

    private DateTimes() {}

    public static boolean isFinite(long dateOrTimestamp) {
        return dateOrTimestamp != INFINITY && dateOrTimestamp != NEGATIVE_INFINITY;
    }

    /** Whether the calendar has such a day. */
    public static boolean exists(int year, int month, int day) {
        return month >= 1
                && month <= 12
                && day >= 1
                && (day <= 28 || day <= Month.of(month).length(Year.isLeap(year)));
    }

    /** The date of a day that {@link #exists}. Its range is not checked. */
    public static long days(int year, int month, int day) {
        // Years start in March here, which puts the leap day last.
        long marchYear = month > 2 ? year : year - 1L;
        int dayOfYear = (153 * (month > 2 ? month - 3 : month + 9) + 2) / 5 + day - 1;
        long leapDays = (marchYear >> 2) - Math.floorDiv(marchYear, 100) + Math.floorDiv(marchYear, 400);
        return 365 * marchYear + leapDays + dayOfYear - DAYS_BEFORE_EPOCH;
    }

    /** A finite date's fields as {@code year << 9 | month << 5 | day}, for loops that must not allocate. */
    public static long packedFields(long date) {
        long sinceYearZero = date + DAYS_BEFORE_EPOCH;
        long era = Math.floorDiv(sinceYearZero, DAYS_PER_400_YEARS);
        int dayOfEra = (int) (sinceYearZero - era * DAYS_PER_400_YEARS);
        int yearOfEra = (dayOfEra - dayOfEra / 1460 + dayOfEra / 36_524 - dayOfEra / 146_096) / 365;
        int dayOfYear = dayOfEra - (365 * yearOfEra + yearOfEra / 4 - yearOfEra / 100);
        int monthFromMarch = (5 * dayOfYear + 2) / 153;
        int day = dayOfYear - (153 * monthFromMarch + 2) / 5 + 1;
        long month = monthFromMarch < 10 ? monthFromMarch + 3 : monthFromMarch - 9;
        return (era * 400 + yearOfEra + (month <= 2 ? 1 : 0)) << 9 | month << 5 | day;
    }

    public static int year(long packedFields) {
        return (int) (packedFields >> 9);
    }

    public static int month(long packedFields) {
        return (int) (packedFields >> 5 & 15);
    }

    public static int day(long packedFields) {
        return (int) (packedFields & 31);
    }

    /** Returns {@code date} if it is a finite date in range. */
    public static long checkDate(long date) {
        if (date < FIRST_DATE || date >= END_DATE) {
            throw outOfRange("date");
        }
        return date;
    }

    /** Returns {@code timestamp} if it is a finite timestamp in range. */
    public static long checkTimestamp(long timestamp) {
        if (timestamp < FIRST_DATE * MICROS_PER_DAY || timestamp >= END_TIMESTAMP_DATE * MICROS_PER_DAY) {
            throw outOfRange("timestamp");
        }
        return timestamp;
    }

    /** The timestamp {@code micros} after the start of a finite date; they may be negative or exceed a day. */
    public static long timestamp(long date, long micros) {
        long day = date + Math.floorDiv(micros, MICROS_PER_DAY);
        if (day < FIRST_DATE || day >= END_TIMESTAMP_DATE) {
            throw outOfRange("timestamp");
        }
        return day * MICROS_PER_DAY + Math.floorMod(micros, MICROS_PER_DAY);
    }

    /** The date of a timestamp. An infinity stays one. */
    public static long dateOf(long timestamp) {
        return isFinite(timestamp) ? Math.floorDiv(timestamp, MICROS_PER_DAY) : timestamp;
    }

    /** The time of day of a finite timestamp. */
    public static long timeOf(long timestamp) {
        return Math.floorMod(timestamp, MICROS_PER_DAY);
    }

    /** The timestamp of a time, which counts microseconds since 1970. */
    public static long fromUnixMicros(long time) {
        return time - UNIX_EPOCH_DAYS * MICROS_PER_DAY;
    }

    public static LocalDate toLocalDate(long finiteDate) {
        return LocalDate.ofEpochDay(finiteDate + UNIX_EPOCH_DAYS);
    }

    public static long fromLocalDate(LocalDate date) {
        return checkDate(date.toEpochDay() - UNIX_EPOCH_DAYS);
    }

    /** The digits of a second that a time, timestamp or interval type keeps. */
    public static int precision(Type type) {
        return type.modifiers().isEmpty()
                ? MAX_PRECISION
                : Math.min(MAX_PRECISION, type.modifiers().get(0));
    }

    /** Rounds a time, a finite timestamp or a span to {@code precision} digits of a second, halves away from zero. */
    public static long round(long micros, int precision) {
        if (precision >= MAX_PRECISION) {
            return micros;
        }
        long unit = Numerics.powerOfTen(MAX_PRECISION - precision);
        long nudged = micros + (micros < 0 ? -unit / 2 : unit / 2);
        if ((nudged < 0) != (micros < 0)) {
            throw outOfRange("interval");
        }
        return nudged - nudged % unit;
    }

    private static FreshetException outOfRange(String what) {
        return new FreshetException(ErrorCode.OUT_OF_RANGE, what + " out of range");
    }
}
