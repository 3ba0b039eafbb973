package dev.freshet.columns.text;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.value.DateTimes;
import dev.freshet.columns.value.Interval;
import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads an interval as quantities with units and then a clock ({@code 1 day 02:00 ago}), as SQL's {@code 1-2 3
 * 04:05:06}, or as an ISO 8601 duration. A fraction spills into smaller fields by PostgreSQL's floating-point steps, so
 * that it rounds alike.
 */
final class IntervalReader {
    private static final String END = "(?:\\s++|$)";
    // A sign may stand apart from its number, as in 1 month - 1 day.
    private static final String SIGN = "(?<sign>[+-]?)\\s*+";
    private static final String NUMBER = "(?=[+-]?\\s*+\\d|\\.\\d)" + SIGN + "(?<whole>\\d*+)(?<fraction>\\.\\d++)?";
    private static final Pattern INTRODUCTION = Pattern.compile("@\\s*+");
    private static final Pattern YEARS_MONTHS = Pattern.compile(SIGN + "(\\d++)-(\\d++)" + END);
    // Units may touch the next number, as in 1h30m, only where PostgreSQL does not take the two for one word.
    private static final Pattern QUANTITY =
            Pattern.compile(NUMBER + "\\s*+(?!ago)(?<unit>[dhmsy](?=\\d)|[a-z]++(?=[\\s,]|$))[\\s,]*+");
    private static final Pattern DAYS_BEFORE_CLOCK = Pattern.compile(NUMBER + "\\s++(?=[+-]?\\s*+\\d++:)");
    private static final Pattern CLOCK = Pattern.compile(SIGN + "(\\d++):(\\d++)(?::(\\d++))?(\\.\\d++)?" + END);
    private static final Pattern SECONDS = Pattern.compile(NUMBER + "$");
    private static final Pattern AGO = Pattern.compile("ago$");
    private static final Pattern ISO_QUANTITY =
            Pattern.compile("(?<number>-?(?:\\d++(?:\\.\\d++)?|\\.\\d++))(?<unit>[YMWDHS])");
    private static final Pattern ISO_DATE = Pattern.compile("P(?=.)");
    private static final Pattern ISO_TIME = Pattern.compile("T");
    private static final double MAX_ISO_NUMBER = 1e15;

    /** Each unit is a multiple of just one of an interval's fields. */
    private enum Unit {
        MICROSECOND(0, 0, 1),
        MILLISECOND(0, 0, 1000),
        SECOND(0, 0, DateTimes.MICROS_PER_SECOND),
        MINUTE(0, 0, DateTimes.MICROS_PER_MINUTE),
        HOUR(0, 0, DateTimes.MICROS_PER_HOUR),
        DAY(0, 1, 0),
        WEEK(0, 7, 0),
        MONTH(1, 0, 0),
        YEAR(12, 0, 0),
        DECADE(120, 0, 0),
        CENTURY(1200, 0, 0),
        MILLENNIUM(12_000, 0, 0);

        private final int months;
        private final int days;
        private final long micros;

        Unit(int months, int days, long micros) {
            this.months = months;
            this.days = days;
            this.micros = micros;
        }
    }

    private final Spelling spelling;
    private final Matcher token;
    private final Set<Unit> given = EnumSet.noneOf(Unit.class);
    private int position;
    private long months;
    private long days;
    private long micros;

    private IntervalReader(Spelling spelling, String text) {
        this.spelling = spelling;
        token = AGO.matcher(text);
    }

    static Interval read(Spelling spelling) {
        String exact = spelling.exact();
        String folded = spelling.folded();
        try {
            return switch (folded) {
                case "infinity", "+infinity" -> Interval.INFINITY;
                case "-infinity" -> Interval.NEGATIVE_INFINITY;
                default ->
                    exact.startsWith("P")
                            ? new IntervalReader(spelling, exact).readIso()
                            : new IntervalReader(spelling, folded).readWords();
            };
        } catch (ArithmeticException | NumberFormatException overflow) {
            throw spelling.outOfRange("interval field value");
        }
    }

    private Interval readWords() {
        take(INTRODUCTION);
        if (take(YEARS_MONTHS)) {
            addYearsAndMonths();
        }
        while (take(QUANTITY)) {
            addNumber(unit(token.group("unit")));
        }
        if (take(DAYS_BEFORE_CLOCK)) {
            addNumber(Unit.DAY);
        }
        if (take(CLOCK)) {
            addClock();
        } else if (take(SECONDS)) {
            addNumber(Unit.SECOND);
        }
        if (given.isEmpty()) {
            throw unreadable();
        }
        return finish(take(AGO) ? -1 : 1);
    }

    private Interval readIso() {
        take(ISO_DATE);
        while (take(ISO_QUANTITY)) {
            addIsoNumber(
                    switch (token.group("unit")) {
                        case "Y" -> Unit.YEAR;
                        case "M" -> Unit.MONTH;
                        case "W" -> Unit.WEEK;
                        case "D" -> Unit.DAY;
                        default -> throw unreadable();
                    });
        }
        if (take(ISO_TIME)) {
            while (take(ISO_QUANTITY)) {
                addIsoNumber(
                        switch (token.group("unit")) {
                            case "H" -> Unit.HOUR;
                            case "M" -> Unit.MINUTE;
                            case "S" -> Unit.SECOND;
                            default -> throw unreadable();
                        });
            }
        }
        return finish(1);
    }

    private boolean take(Pattern pattern) {
        boolean found =
                token.usePattern(pattern).region(position, token.regionEnd()).lookingAt();
        if (found) {
            position = token.end();
        }
        return found;
    }

    private Interval finish(int sign) {
        if (position < token.regionEnd()) {
            throw unreadable();
        }
        return new Interval(
                Math.multiplyExact(sign, Math.toIntExact(months)),
                Math.multiplyExact(sign, Math.toIntExact(days)),
                Math.multiplyExact(micros, sign));
    }

    private void addYearsAndMonths() {
        if (Long.parseLong(token.group(3)) >= Interval.MONTHS_PER_YEAR) {
            throw spelling.outOfRange("interval field value");
        }
        add(Unit.YEAR, Long.parseLong(token.group(1) + token.group(2)));
        add(Unit.MONTH, Long.parseLong(token.group(1) + token.group(3)));
    }

    private void addClock() {
        // Two fields and a fraction are minutes and seconds.
        boolean hasHours = token.group(4) != null || token.group(5) == null;
        long hours = hasHours ? Long.parseLong(token.group(2)) : 0;
        long minutes = Long.parseLong(token.group(hasHours ? 3 : 2));
        String secondDigits = token.group(hasHours ? 4 : 3);
        long seconds = secondDigits == null ? 0 : Long.parseLong(secondDigits);
        if (minutes >= 60 || seconds > 60) {
            throw spelling.outOfRange("interval field value");
        }
        int sign = token.group(1).equals("-") ? -1 : 1;
        // Signing each part lets the least time be read, which PostgreSQL prints but cannot itself read back.
        add(Unit.HOUR, sign * hours);
        add(Unit.MINUTE, sign * minutes);
        add(Unit.SECOND, sign * seconds);
        claimSubseconds();
        micros = Math.addExact(micros, sign * Moment.fractionMicros(token.group(5)));
    }

    private void addNumber(Unit unit) {
        String sign = token.group("sign");
        add(unit, Long.parseLong(sign + "0" + token.group("whole")));
        if (token.group("fraction") != null) {
            double fraction = Double.parseDouble(sign + token.group("fraction"));
            addFraction(unit, fraction);
            if (unit == Unit.SECOND && fraction != 0) {
                claimSubseconds();
            }
        }
    }

    /** Here the whole number goes through a double, so P1.9M is not quite 1.9 months. */
    private void addIsoNumber(Unit unit) {
        double number = Double.parseDouble(token.group("number"));
        if (Math.abs(number) > MAX_ISO_NUMBER) {
            throw spelling.outOfRange("interval field value");
        }
        add(unit, (long) number);
        addFraction(unit, number % 1);
    }

    /** No unit may be given twice, and a clock or a fraction of a second gives these. */
    private void claimSubseconds() {
        add(Unit.MILLISECOND, 0);
        add(Unit.MICROSECOND, 0);
    }

    private void add(Unit unit, long count) {
        if (!given.add(unit)) {
            throw unreadable();
        }
        months = Math.addExact(months, Math.multiplyExact(count, unit.months));
        days = Math.addExact(days, Math.multiplyExact(count, unit.days));
        micros = Math.addExact(micros, Math.multiplyExact(count, unit.micros));
    }

    private void addFraction(Unit unit, double fraction) {
        if (unit.micros > 0) {
            addMicros(fraction * (double) unit.micros);
        } else if (unit.months > 1) {
            int years = unit.months / Interval.MONTHS_PER_YEAR;
            months = Math.addExact(months, (long) Math.rint(fraction * years * Interval.MONTHS_PER_YEAR));
        } else {
            double spilledDays = fraction * (unit == Unit.MONTH ? Interval.DAYS_PER_MONTH : unit.days);
            days = Math.addExact(days, (long) spilledDays);
            addMicros(spilledDays % 1 * (double) DateTimes.MICROS_PER_DAY);
        }
    }

    /** Rounds halves towards zero. */
    private void addMicros(double more) {
        long carry = Math.abs(more % 1) > 0.5 ? (long) Math.signum(more) : 0;
        micros = Math.addExact(micros, (long) more + carry);
    }

    private Unit unit(String word) {
        return switch (word) {
            case "us", "usec", "usecs", "usecond", "useconds", "microsecond", "microseconds" -> Unit.MICROSECOND;
            case "ms", "msec", "msecs", "msecond", "mseconds", "millisecond", "milliseconds" -> Unit.MILLISECOND;
            case "s", "sec", "secs", "second", "seconds" -> Unit.SECOND;
            case "m", "min", "mins", "minute", "minutes" -> Unit.MINUTE;
            case "h", "hr", "hrs", "hour", "hours" -> Unit.HOUR;
            case "d", "day", "days" -> Unit.DAY;
            case "w", "week", "weeks" -> Unit.WEEK;
            case "mon", "mons", "month", "months" -> Unit.MONTH;
            case "y", "yr", "yrs", "year", "years" -> Unit.YEAR;
            case "dec", "decs", "decade", "decades" -> Unit.DECADE;
            case "c", "cent", "century", "centuries" -> Unit.CENTURY;
            case "mil", "mils", "millennium", "millennia" -> Unit.MILLENNIUM;
            default -> throw unreadable();
        };
    }

    private FreshetException unreadable() {
        return spelling.invalid().withHint("Write an interval as in '1 year 2 days 03:04:05' or 'P1Y2DT3H4M5S'.");
    }
}
