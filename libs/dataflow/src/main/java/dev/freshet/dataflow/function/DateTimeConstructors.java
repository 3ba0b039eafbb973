package dev.freshet.dataflow.function;

import static dev.freshet.columns.value.DateTimes.MICROS_PER_DAY;
import static dev.freshet.columns.value.DateTimes.MICROS_PER_HOUR;
import static dev.freshet.columns.value.DateTimes.MICROS_PER_MINUTE;
import static dev.freshet.columns.value.DateTimes.MICROS_PER_SECOND;
import static dev.freshet.dataflow.function.Slots.DATE;
import static dev.freshet.dataflow.function.Slots.DOUBLE;
import static dev.freshet.dataflow.function.Slots.INTEGER;
import static dev.freshet.dataflow.function.Slots.INTERVAL;
import static dev.freshet.dataflow.function.Slots.TEXT;
import static dev.freshet.dataflow.function.Slots.TIME;
import static dev.freshet.dataflow.function.Slots.TIMESTAMP;
import static dev.freshet.dataflow.function.Slots.TIMESTAMPTZ;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.text.Zones;
import dev.freshet.columns.value.DateTimes;
import dev.freshet.columns.value.Interval;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.stream.Stream;

/** Makes dates, times and intervals from numbers. */
final class DateTimeConstructors {
    private DateTimeConstructors() {}

    static void define(Library library) {
        List<Slot> six = List.of(INTEGER, INTEGER, INTEGER, INTEGER, INTEGER, DOUBLE);
        library.define("make_date", "The date of a year (negative for BC), month and day.")
                .form(six.subList(0, 3), DATE, Kernels.toLong(DateTimeConstructors::date));
        library.define("make_time", "The time of an hour, minute and second.")
                .form(six.subList(3, 6), TIME, Kernels.toLong(row -> time(row, 0)));
        Kernel timestamp = Kernels.toLong(DateTimeConstructors::timestamp);
        library.define("make_timestamp", "The timestamp of a year, month, day, hour, minute and second.")
                .form(six, TIMESTAMP, timestamp);
        library.define("make_timestamptz", "As make_timestamp, in a zone that is UTC unless given.")
                .form(six, TIMESTAMPTZ, timestamp)
                .boundForm(Stream.concat(six.stream(), Stream.of(TEXT)).toList(), TIMESTAMPTZ, types -> inZone());
        List<Slot> fields = Stream.concat(Stream.of(INTEGER), six.stream()).toList();
        for (int count = 1; count <= fields.size(); count++) {
            library.define("make_interval", "The interval of years, months, weeks, days, hours, mins and secs.")
                    .form(fields.subList(0, count), INTERVAL, Kernels.toInterval(DateTimeConstructors::interval));
        }
        library.define("to_timestamp", "The instant that is so many seconds after the start of 1970.")
                .form(List.of(DOUBLE), TIMESTAMPTZ, Kernels.toLong(row -> fromEpoch(row.getDouble(0))));
    }

    private static long date(Row row) {
        int year = (int) row.getLong(0);
        int month = (int) row.getLong(1);
        int day = (int) row.getLong(2);
        int counted = year < 0 ? year + 1 : year;
        if (year == 0 || !DateTimes.exists(counted, month, day)) {
            throw new FreshetException(
                    ErrorCode.OUT_OF_RANGE, "date field value out of range: " + year + "-" + month + "-" + day);
        }
        return DateTimes.checkDate(DateTimes.days(counted, month, day));
    }

    private static long time(Row row, int first) {
        long hour = row.getLong(first);
        long minute = row.getLong(first + 1);
        double micros = Math.rint(row.getDouble(first + 2) * MICROS_PER_SECOND);
        long time = hour * MICROS_PER_HOUR + minute * MICROS_PER_MINUTE + (long) micros;
        if (hour < 0
                || minute < 0
                || minute >= 60
                || !(micros >= 0 && micros <= MICROS_PER_MINUTE)
                || time > MICROS_PER_DAY) {
            throw new FreshetException(
                    ErrorCode.OUT_OF_RANGE,
                    "time field value out of range: " + hour + ":" + minute + ":" + row.getDouble(first + 2));
        }
        return time;
    }

    private static long timestamp(Row row) {
        return DateTimes.timestamp(date(row), time(row, 3));
    }

    private static Kernel inZone() {
        Remembered<ZoneRules> zone = new Remembered<>(6, row -> Zones.namedOrIso(row.copyString(6)));
        return Kernels.toLong(row -> DateTimes.checkTimestamp(Zones.instant(zone.at(row), timestamp(row))));
    }

    private static Interval interval(Row row) {
        double fraction = row.argumentCount() > 6 ? Math.rint(row.getDouble(6) * MICROS_PER_SECOND) : 0;
        long clock = field(row, 4) * MICROS_PER_HOUR + field(row, 5) * MICROS_PER_MINUTE;
        if (!(fraction >= -0x1p63 && fraction < 0x1p63) || !Longs.sumFits(clock, (long) fraction)) {
            throw Errors.outOfRange("interval");
        }
        return IntervalArithmetic.finite(
                field(row, 0) * Interval.MONTHS_PER_YEAR + field(row, 1),
                field(row, 2) * 7 + field(row, 3),
                clock + (long) fraction);
    }

    private static long field(Row row, int argument) {
        return argument < row.argumentCount() ? row.getLong(argument) : 0;
    }

    private static long fromEpoch(double seconds) {
        if (Double.isNaN(seconds)) {
            throw new FreshetException(ErrorCode.OUT_OF_RANGE, "timestamp cannot be NaN");
        }
        if (Double.isInfinite(seconds)) {
            return seconds > 0 ? DateTimes.INFINITY : DateTimes.NEGATIVE_INFINITY;
        }
        return DateTimes.checkTimestamp(
                (long) Math.rint((seconds - DateTimes.UNIX_EPOCH_DAYS * 86_400.0) * MICROS_PER_SECOND));
    }
}
