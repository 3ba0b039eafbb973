package dev.freshet.dataflow.function;

import static dev.freshet.columns.value.DateTimes.MICROS_PER_DAY;
import static dev.freshet.columns.value.DateTimes.MICROS_PER_HOUR;
import static dev.freshet.columns.value.DateTimes.MICROS_PER_MINUTE;
import static dev.freshet.columns.value.DateTimes.MICROS_PER_SECOND;
import static dev.freshet.dataflow.function.Slots.DATE;
import static dev.freshet.dataflow.function.Slots.INTERVAL;
import static dev.freshet.dataflow.function.Slots.NUMERIC;
import static dev.freshet.dataflow.function.Slots.TEXT;
import static dev.freshet.dataflow.function.Slots.TIME;
import static dev.freshet.dataflow.function.Slots.TIMESTAMP;
import static dev.freshet.dataflow.function.Slots.TIMESTAMPTZ;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.DateTimes;
import dev.freshet.columns.value.Interval;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.NumericColumn;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** {@code extract}. Of an infinity, a field that keeps growing is infinite and one that goes round is NULL. */
final class Extraction {
    static final long JULIAN_DAY_OF_2000 = 2_451_545;
    private static final long SECONDS_PER_DAY = 86_400;
    /** An interval's year is 365.25 days. */
    private static final long SECONDS_PER_YEAR = 31_557_600;

    private Extraction() {}

    static void define(Library library) {
        library.define("extract", "One field of a date, a time or an interval: EXTRACT(year FROM value).")
                .boundForm(List.of(TEXT, DATE), NUMERIC, types -> ofDates())
                .boundForm(List.of(TEXT, TIME), NUMERIC, types -> ofTimes())
                .boundForm(List.of(TEXT, TIMESTAMP), NUMERIC, types -> ofTimestamps(Type.TIMESTAMP, TimeField.EPOCH))
                .boundForm(
                        List.of(TEXT, TIMESTAMPTZ),
                        NUMERIC,
                        types -> ofTimestamps(Type.TIMESTAMPTZ, TimeField.ZONE_OFFSET))
                .boundForm(List.of(TEXT, INTERVAL), NUMERIC, types -> ofIntervals());
        library.define("date_part", "As extract, but in double precision.")
                .boundForm(List.of(TEXT, TIME), Slots.DOUBLE, types -> inDoubles(Type.TIME, ofTimes()))
                .boundForm(
                        List.of(TEXT, TIMESTAMP),
                        Slots.DOUBLE,
                        types -> inDoubles(Type.TIMESTAMP, ofTimestamps(Type.TIMESTAMP, TimeField.EPOCH)))
                .boundForm(
                        List.of(TEXT, TIMESTAMPTZ),
                        Slots.DOUBLE,
                        types -> inDoubles(Type.TIMESTAMPTZ, ofTimestamps(Type.TIMESTAMPTZ, TimeField.ZONE_OFFSET)))
                .boundForm(List.of(TEXT, INTERVAL), Slots.DOUBLE, types -> inDoubles(Type.INTERVAL, ofIntervals()))
                .widening(List.of(TEXT, DATE), List.of(TEXT, TIMESTAMP));
    }

    /** PostgreSQL sums the fields with fractions in floating point, which may differ in the last digit from rounding. */
    private static Kernel inDoubles(Type type, Kernel exact) {
        Kernel rounded = Kernels.chain(exact, NumberCasts.of(Type.NUMERIC, Type.DOUBLE));
        Remembered<TimeField> reader = TimeField.reader(type, EnumSet.allOf(TimeField.class));
        Kernel summed = Kernels.toLong(row -> Double.doubleToLongBits(
                Double.isFinite(row.getDouble(2)) ? sum(reader.at(row), type, row) : row.getDouble(2)));
        return (arguments, rowCount, failures) -> summed.apply(
                new Column[] {arguments[0], arguments[1], rounded.apply(arguments, rowCount, failures)},
                rowCount,
                failures);
    }

    private static double sum(TimeField field, Type type, Row row) {
        Interval span = type.equals(Type.INTERVAL) ? row.interval(1) : null;
        long micros = span != null
                ? span.micros()
                : type.equals(Type.TIME) ? row.getLong(1) : DateTimes.timeOf(row.getLong(1));
        long seconds = micros / MICROS_PER_SECOND;
        double fraction = (double) (micros % MICROS_PER_SECOND);
        if (field == TimeField.EPOCH && span != null) {
            long years = span.months() / Interval.MONTHS_PER_YEAR;
            long monthDays = span.months() % Interval.MONTHS_PER_YEAR * (long) Interval.DAYS_PER_MONTH;
            return (double) micros / MICROS_PER_SECOND
                    + (double) (years * SECONDS_PER_YEAR)
                    + (double) (monthDays * SECONDS_PER_DAY)
                    + (double) (span.days() * SECONDS_PER_DAY);
        }
        return switch (field) {
            case SECOND -> (double) (seconds % 60) + fraction / MICROS_PER_SECOND;
            case MILLISECOND -> (double) (seconds % 60 * 1000) + fraction / 1000;
            case JULIAN ->
                (double) calendarField(field, DateTimes.dateOf(row.getLong(1)))
                        + ((double) seconds + fraction / MICROS_PER_SECOND) / SECONDS_PER_DAY;
            case EPOCH ->
                type.equals(Type.TIME) || !Longs.differenceFits(row.getLong(1), DateTimes.fromUnixMicros(0))
                        ? row.getDouble(2)
                        : (double) (row.getLong(1) - DateTimes.fromUnixMicros(0)) / MICROS_PER_SECOND;
            default -> row.getDouble(2);
        };
    }

    private static Kernel ofDates() {
        Remembered<TimeField> reader = TimeField.reader(Type.DATE, EnumSet.range(TimeField.DAY, TimeField.EPOCH));
        return Kernels.toNumeric((row, out) -> {
            TimeField field = reader.at(row);
            long date = row.getLong(1);
            if (DateTimes.isFinite(date)) {
                out.appendNarrow(calendarField(field, date), 0);
            } else {
                appendOfInfinity(grows(field), date > 0, out);
            }
        });
    }

    private static Kernel ofTimes() {
        Remembered<TimeField> reader = TimeField.reader(Type.TIME, withEpoch(TimeField.HOUR));
        return Kernels.toNumeric((row, out) -> appendClockField(reader.at(row), row.getLong(1), out));
    }

    private static Kernel ofTimestamps(Type type, TimeField last) {
        Remembered<TimeField> reader = TimeField.reader(type, EnumSet.range(TimeField.MICROSECOND, last));
        return Kernels.toNumeric((row, out) -> appendOfTimestamp(reader.at(row), row.getLong(1), out));
    }

    private static Kernel ofIntervals() {
        Remembered<TimeField> reader = TimeField.reader(Type.INTERVAL, withEpoch(TimeField.MILLENNIUM));
        return Kernels.toNumeric((row, out) -> appendOfInterval(reader.at(row), row.interval(1), out));
    }

    private static Set<TimeField> withEpoch(TimeField largest) {
        Set<TimeField> fields = EnumSet.range(TimeField.MICROSECOND, largest);
        fields.add(TimeField.EPOCH);
        return fields;
    }

    private static void appendOfTimestamp(TimeField field, long timestamp, NumericColumn.Builder out) {
        if (!DateTimes.isFinite(timestamp)) {
            appendOfInfinity(grows(field), timestamp > 0, out);
            return;
        }
        long date = DateTimes.dateOf(timestamp);
        long time = DateTimes.timeOf(timestamp);
        switch (field) {
            case MICROSECOND, MILLISECOND, SECOND, MINUTE, HOUR -> appendClockField(field, time, out);
            case ZONE_OFFSET -> out.appendNarrow(0, 0);
            case EPOCH -> appendSeconds(calendarField(field, date), time, out);
            case JULIAN ->
                out.appendDecimal(Decimals.divide(BigDecimal.valueOf(time), BigDecimal.valueOf(MICROS_PER_DAY))
                        .add(BigDecimal.valueOf(calendarField(field, date))));
            default -> out.appendNarrow(calendarField(field, date), 0);
        }
    }

    private static void appendOfInterval(TimeField field, Interval span, NumericColumn.Builder out) {
        if (!span.isFinite()) {
            appendOfInfinity(grows(field) || field == TimeField.HOUR || field == TimeField.DAY, span.months() > 0, out);
            return;
        }
        long years = span.months() / Interval.MONTHS_PER_YEAR;
        long months = span.months() % Interval.MONTHS_PER_YEAR;
        switch (field) {
            case DAY -> out.appendNarrow(span.days(), 0);
            case WEEK -> out.appendNarrow(span.days() / 7, 0);
            case MONTH -> out.appendNarrow(months, 0);
            case QUARTER -> out.appendNarrow(months / 3 + (span.months() < 0 ? -1 : 1), 0);
            case YEAR, DECADE, CENTURY, MILLENNIUM -> out.appendNarrow(span.months() / field.months(), 0);
            case EPOCH ->
                appendSeconds(
                        years * SECONDS_PER_YEAR + (months * Interval.DAYS_PER_MONTH + span.days()) * SECONDS_PER_DAY,
                        span.micros(),
                        out);
            default -> appendClockField(field, span.micros(), out);
        }
    }

    private static void appendClockField(TimeField field, long micros, NumericColumn.Builder out) {
        switch (field) {
            case MICROSECOND -> out.appendNarrow(micros % MICROS_PER_MINUTE, 0);
            case MILLISECOND -> out.appendNarrow(micros % MICROS_PER_MINUTE, 3);
            case SECOND -> out.appendNarrow(micros % MICROS_PER_MINUTE, DateTimes.MAX_PRECISION);
            case MINUTE -> out.appendNarrow(micros % MICROS_PER_HOUR / MICROS_PER_MINUTE, 0);
            case HOUR -> out.appendNarrow(micros / MICROS_PER_HOUR, 0);
            case EPOCH -> out.appendNarrow(micros, DateTimes.MAX_PRECISION);
            default -> throw new IllegalArgumentException("not a field of the clock: " + field);
        }
    }

    static long calendarField(TimeField field, long date) {
        long fields = DateTimes.packedFields(date);
        int year = DateTimes.year(fields);
        return switch (field) {
            case DAY -> DateTimes.day(fields);
            case WEEK -> (dayOfYear(thursdayOfWeek(date)) + 6) / 7;
            case MONTH -> DateTimes.month(fields);
            case QUARTER -> (DateTimes.month(fields) + 2) / 3;
            case YEAR -> skipZero(year);
            case DECADE -> Math.floorDiv(year, 10);
            case CENTURY -> skipZero(Math.floorDiv(year + 99, 100));
            case MILLENNIUM -> skipZero(Math.floorDiv(year + 999, 1000));
            case DAY_OF_WEEK -> (TimeField.weekday(date) + 1) % 7;
            case ISO_DAY_OF_WEEK -> TimeField.weekday(date) + 1;
            case DAY_OF_YEAR -> dayOfYear(date);
            case ISO_YEAR -> calendarField(TimeField.YEAR, thursdayOfWeek(date));
            case JULIAN -> date + JULIAN_DAY_OF_2000;
            case EPOCH -> (date + DateTimes.UNIX_EPOCH_DAYS) * SECONDS_PER_DAY;
            default -> throw new IllegalArgumentException("not a field of the calendar: " + field);
        };
    }

    /** An ISO week belongs to the year of its Thursday. */
    private static long thursdayOfWeek(long date) {
        return date - TimeField.weekday(date) + 3;
    }

    private static long dayOfYear(long date) {
        return date - DateTimes.days(DateTimes.year(DateTimes.packedFields(date)), 1, 1) + 1;
    }

    /** The year, century or millennium before the first is -1. */
    private static int skipZero(int number) {
        return number > 0 ? number : number - 1;
    }

    private static void appendSeconds(long seconds, long micros, NumericColumn.Builder out) {
        if (Longs.productFits(seconds, MICROS_PER_SECOND) && Longs.sumFits(seconds * MICROS_PER_SECOND, micros)) {
            out.appendNarrow(seconds * MICROS_PER_SECOND + micros, DateTimes.MAX_PRECISION);
        } else {
            out.appendDecimal(BigDecimal.valueOf(seconds).add(BigDecimal.valueOf(micros, DateTimes.MAX_PRECISION)));
        }
    }

    private static boolean grows(TimeField field) {
        return switch (field) {
            case YEAR, DECADE, CENTURY, MILLENNIUM, ISO_YEAR, JULIAN, EPOCH -> true;
            default -> false;
        };
    }

    private static void appendOfInfinity(boolean grows, boolean positive, NumericColumn.Builder out) {
        if (grows) {
            out.appendSpecial(positive ? NumericColumn.POSITIVE_INFINITY : NumericColumn.NEGATIVE_INFINITY);
        } else {
            out.appendNull();
        }
    }
}
