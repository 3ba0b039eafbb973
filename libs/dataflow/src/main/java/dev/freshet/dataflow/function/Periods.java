package dev.freshet.dataflow.function;

import static dev.freshet.columns.value.DateTimes.MICROS_PER_DAY;
import static dev.freshet.dataflow.function.Slots.BOOLEAN;
import static dev.freshet.dataflow.function.Slots.DATE;
import static dev.freshet.dataflow.function.Slots.INTERVAL;
import static dev.freshet.dataflow.function.Slots.TIME;
import static dev.freshet.dataflow.function.Slots.TIMESTAMP;
import static dev.freshet.dataflow.function.Slots.TIMESTAMPTZ;

import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Layout;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.DateTimes;
import dev.freshet.columns.value.Interval;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.LongColumn;
import java.time.LocalDate;
import java.util.List;

/** Measures, bins, compares and tidies spans of time. */
final class Periods {
    private Periods() {}

    static void define(Library library) {
        for (Slot slot : List.of(TIMESTAMP, TIMESTAMPTZ)) {
            library.define("age", "The years, months, days and time from the second timestamp to the first.")
                    .form(
                            List.of(slot, slot),
                            INTERVAL,
                            Kernels.toInterval(row -> age(row.getLong(0), row.getLong(1))));
            library.define(
                            "date_bin",
                            "The start of a timestamp's bin, given the bins' width and the start of any one.")
                    .form(
                            List.of(INTERVAL, slot, slot),
                            slot,
                            Kernels.toLong(row -> bin(row.interval(0), row.getLong(1), row.getLong(2))));
        }
        Library.Forms finite = library.define("isfinite", "Whether a value is neither infinity nor -infinity.");
        for (Slot slot : List.of(DATE, TIMESTAMP, TIMESTAMPTZ)) {
            finite.form(List.of(slot), BOOLEAN, Kernels.unary(value -> DateTimes.isFinite(value) ? 1 : 0));
        }
        finite.form(
                List.of(INTERVAL),
                BOOLEAN,
                Kernels.toBoolean(row -> row.interval(0).isFinite()));
        Library.Forms overlaps = library.define(
                "overlaps", "Whether two periods share a moment: (start, end) OVERLAPS (start, length).");
        for (Slot slot : List.of(TIME, TIMESTAMP, TIMESTAMPTZ)) {
            for (Slot first : List.of(slot, INTERVAL)) {
                for (Slot second : List.of(slot, INTERVAL)) {
                    overlaps.boundForm(List.of(slot, first, slot, second), BOOLEAN, types -> overlaps(types, slot));
                }
            }
        }
        library.define("justify_hours", "Turns each 24 hours into a day.")
                .form(List.of(INTERVAL), INTERVAL, justify(true, false));
        library.define("justify_days", "Turns each 30 days into a month.")
                .form(List.of(INTERVAL), INTERVAL, justify(false, true));
        library.define("justify_interval", "Turns hours into days and days into months, all of one sign.")
                .form(List.of(INTERVAL), INTERVAL, justify(true, true));
    }

    private static Interval age(long later, long earlier) {
        if (!DateTimes.isFinite(later) || !DateTimes.isFinite(earlier)) {
            return DateTimeArithmetic.between(later, earlier);
        }
        if (later < earlier) {
            return IntervalArithmetic.negate(forwardAge(later, earlier));
        }
        return forwardAge(earlier, later);
    }

    /** A month that is borrowed has the length of the one in which the period starts. */
    private static Interval forwardAge(long start, long end) {
        LocalDate from = DateTimes.toLocalDate(DateTimes.dateOf(start));
        LocalDate to = DateTimes.toLocalDate(DateTimes.dateOf(end));
        long micros = DateTimes.timeOf(end) - DateTimes.timeOf(start);
        int days = to.getDayOfMonth() - from.getDayOfMonth() - (micros < 0 ? 1 : 0);
        int months =
                (to.getYear() - from.getYear()) * Interval.MONTHS_PER_YEAR + to.getMonthValue() - from.getMonthValue();
        return new Interval(
                days < 0 ? months - 1 : months,
                days < 0 ? days + from.lengthOfMonth() : days,
                Math.floorMod(micros, MICROS_PER_DAY));
    }

    private static long bin(Interval stride, long timestamp, long origin) {
        if (!DateTimes.isFinite(timestamp)) {
            return timestamp;
        }
        if (!DateTimes.isFinite(origin)) {
            throw Errors.outOfRange("origin");
        }
        if (stride.months() != 0) {
            throw Errors.invalid("timestamps cannot be binned into intervals containing months or years");
        }
        long days = stride.days() * MICROS_PER_DAY;
        if (!Longs.productFits(stride.days(), MICROS_PER_DAY)
                || !Longs.sumFits(days, stride.micros())
                || !Longs.differenceFits(timestamp, origin)) {
            throw Errors.outOfRange("interval");
        }
        if (days + stride.micros() <= 0) {
            throw Errors.invalid("stride must be greater than zero");
        }
        long into = Math.floorMod(timestamp - origin, days + stride.micros());
        if (!Longs.differenceFits(timestamp, into)) {
            throw Errors.outOfRange("timestamp");
        }
        return DateTimes.checkTimestamp(timestamp - into);
    }

    private static Kernel justify(boolean hours, boolean months) {
        return Kernels.toInterval(
                row -> row.interval(0).isFinite() ? justify(row.interval(0), hours, months) : row.interval(0));
    }

    private static Interval justify(Interval span, boolean carryHours, boolean carryDays) {
        long months = span.months();
        long days = span.days();
        long micros = span.micros();
        if (carryHours) {
            days += micros / MICROS_PER_DAY;
            micros %= MICROS_PER_DAY;
        }
        if (carryDays) {
            months += days / Interval.DAYS_PER_MONTH;
            days %= Interval.DAYS_PER_MONTH;
            int rest = Long.signum(days == 0 && carryHours ? micros : days);
            if (months * rest < 0) {
                months += rest;
                days -= (long) rest * Interval.DAYS_PER_MONTH;
            }
        }
        int rest = Long.signum(micros);
        if (carryHours && days * rest < 0) {
            days += rest;
            micros -= rest * MICROS_PER_DAY;
        }
        return IntervalArithmetic.finite(months, days, micros);
    }

    /** Turns lengths into ends first. */
    private static Kernel overlaps(List<Type> types, Slot moment) {
        Kernel plus = Registry.kernel(
                new Signature("+", List.of(moment, INTERVAL), false), List.of(types.get(0), Type.INTERVAL));
        Kernel test = Kernels.seeingNulls(Layout.LONG, Periods::appendOverlap);
        return (arguments, rowCount, failures) -> {
            Column[] ends = arguments.clone();
            for (int end = 1; end < ends.length; end += 2) {
                if (types.get(end).kind() == Kind.INTERVAL) {
                    ends[end] = plus.apply(new Column[] {ends[end - 1], ends[end]}, rowCount, failures);
                }
            }
            return test.apply(ends, rowCount, failures);
        };
    }

    /** A period with one NULL end starts at the other, and is of unknown length. */
    private static void appendOverlap(Row row, ColumnBuilder out) {
        int first = start(row, 0);
        int second = start(row, 2);
        if (row.isNull(first) || row.isNull(second)) {
            out.appendNull();
            return;
        }
        int order = Long.compare(row.getLong(first), row.getLong(second));
        int earlierEnd = (order < 0 ? first : second) ^ 1;
        boolean inside = order != 0
                && !row.isNull(earlierEnd)
                && row.getLong(order < 0 ? second : first) < row.getLong(earlierEnd);
        if (!inside && (row.isNull(first ^ 1) || row.isNull(second ^ 1))) {
            out.appendNull();
        } else {
            ((LongColumn.Builder) out).appendLong(inside || order == 0 ? 1 : 0);
        }
    }

    /** Which argument of a pair is its start. */
    private static int start(Row row, int pair) {
        return row.isNull(pair) || (!row.isNull(pair + 1) && row.getLong(pair + 1) < row.getLong(pair))
                ? pair + 1
                : pair;
    }
}
