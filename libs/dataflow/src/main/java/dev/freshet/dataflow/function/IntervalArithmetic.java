package dev.freshet.dataflow.function;

import static dev.freshet.columns.value.DateTimes.MICROS_PER_DAY;
import static dev.freshet.columns.value.DateTimes.MICROS_PER_SECOND;
import static dev.freshet.dataflow.function.Slots.DOUBLE;
import static dev.freshet.dataflow.function.Slots.INTERVAL;

import dev.freshet.columns.value.Interval;
import java.util.List;

/** Arithmetic on intervals, field by field. Finite operands never give an infinity. */
final class IntervalArithmetic {
    private static final Interval ZERO = new Interval(0, 0, 0);
    private static final double SECONDS_PER_DAY = 86_400;

    private IntervalArithmetic() {}

    static void define(Library library) {
        List<Slot> two = List.of(INTERVAL, INTERVAL);
        library.define("+", "Adds intervals.")
                .form(two, INTERVAL, Kernels.toInterval(row -> add(row.interval(0), row.interval(1), 1)));
        library.define("-", "Subtracts intervals.")
                .form(two, INTERVAL, Kernels.toInterval(row -> add(row.interval(0), row.interval(1), -1)));
        library.define("-", "Negates an interval.")
                .form(List.of(INTERVAL), INTERVAL, Kernels.toInterval(row -> negate(row.interval(0))));
        Kernel multiply = Kernels.toInterval(row -> multiply(row.interval(0), row.getDouble(1)));
        library.define("*", "Multiplies an interval; fractions of a month or a day spill into the next field.")
                .form(List.of(INTERVAL, DOUBLE), INTERVAL, multiply)
                .form(List.of(DOUBLE, INTERVAL), INTERVAL, Kernels.swapped(multiply));
        library.define("/", "Divides an interval; fractions of a month or a day spill into the next field.")
                .form(
                        List.of(INTERVAL, DOUBLE),
                        INTERVAL,
                        Kernels.toInterval(row -> divide(row.interval(0), row.getDouble(1))));
    }

    static Interval negate(Interval span) {
        return add(ZERO, span, -1);
    }

    private static Interval add(Interval left, Interval right, int rightSign) {
        if (!left.isFinite() || !right.isFinite()) {
            return infinity(infiniteSign(left) + rightSign * infiniteSign(right));
        }
        require(
                rightSign > 0
                        ? Longs.sumFits(left.micros(), right.micros())
                        : Longs.differenceFits(left.micros(), right.micros()));
        return finite(
                left.months() + (long) rightSign * right.months(),
                left.days() + (long) rightSign * right.days(),
                left.micros() + rightSign * right.micros());
    }

    private static Interval multiply(Interval span, double factor) {
        if (!span.isFinite() || Double.isInfinite(factor)) {
            return infinity(sign(span) * factor);
        }
        return spill(span.months() * factor, span.days() * factor, (double) span.micros() * factor);
    }

    private static Interval divide(Interval span, double divisor) {
        if (divisor == 0) {
            throw Errors.divisionByZero();
        }
        if (!span.isFinite()) {
            return infinity(infiniteSign(span) / divisor);
        }
        return spill(span.months() / divisor, span.days() / divisor, (double) span.micros() / divisor);
    }

    /** Carries fractions downwards, rounding to microseconds at the points where PostgreSQL does. */
    private static Interval spill(double months, double days, double micros) {
        require(fitsInteger(months) && fitsInteger(days));
        double spilledDays = roundToMillionths((months - (int) months) * Interval.DAYS_PER_MONTH);
        double spilledSeconds =
                roundToMillionths((days - (int) days + spilledDays - (int) spilledDays) * SECONDS_PER_DAY);
        int carriedDays = (int) (spilledSeconds / SECONDS_PER_DAY);
        double time = Math.rint(micros + (spilledSeconds - carriedDays * SECONDS_PER_DAY) * MICROS_PER_SECOND);
        require(time >= -0x1p63 && time < 0x1p63);
        return finite((int) months, (long) days + carriedDays + (int) spilledDays, (long) time);
    }

    private static double roundToMillionths(double value) {
        return Math.rint(value * MICROS_PER_SECOND) / MICROS_PER_SECOND;
    }

    private static boolean fitsInteger(double value) {
        return value >= -0x1p31 && value < 0x1p31;
    }

    static int sign(Interval span) {
        long days = (long) span.months() * Interval.DAYS_PER_MONTH + span.days() + span.micros() / MICROS_PER_DAY;
        return Long.signum(days != 0 ? days : span.micros() % MICROS_PER_DAY);
    }

    private static int infiniteSign(Interval span) {
        return span.isFinite() ? 0 : Integer.signum(span.months());
    }

    /** There is no interval for NaN, so a direction that is zero or NaN fails. */
    private static Interval infinity(double direction) {
        require(direction > 0 || direction < 0);
        return direction > 0 ? Interval.INFINITY : Interval.NEGATIVE_INFINITY;
    }

    static Interval finite(long months, long days, long micros) {
        Interval span = new Interval((int) months, (int) days, micros);
        require(span.months() == months && span.days() == days && span.isFinite());
        return span;
    }

    private static void require(boolean inRange) {
        if (!inRange) {
            throw Errors.outOfRange("interval");
        }
    }
}
