package dev.freshet.columns.text;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.value.DateTimes;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A date, a time of day and a zone, read from any supported spelling. PostgreSQL guesses at many more, such as years of
 * two digits; those are refused. So are {@code now} and {@code today}, since the same text must always give the same
 * value.
 *
 * @param date not yet checked against any type's range; may be infinite
 */
record Moment(long date, long time, ZoneId zone) {
    private static final List<String> MONTHS = Arrays.stream(Month.values())
            .map(month -> month.name().toLowerCase(Locale.ROOT))
            .toList();
    private static final String YEAR = "(?<year>\\d{4})";
    private static final String DAY = "(?<day>\\d{1,2}+)";
    private static final String MONTH_NUMBER = "(?<month>\\d{1,2}+)";
    private static final String MONTH_NAME = "(?<month>[a-z]{3,9}+)";
    private static final String CLOCK = "(?<hour>\\d{1,2}+):(?<minute>\\d{1,2}+)"
            + "(?::(?<second>\\d{1,2}+)(?<fraction>\\.\\d{1,30}+)?)?(?:\\s*+(?<half>am|pm)(?=\\s|$))?";
    private static final String ZONE = "(?:\\s*+(?<zone>[+-]\\d[\\d:]*+|(?!bc$|ad$)[a-z][\\w/+-]*+))?";
    private static final String AFTER_DATE =
            "(?:(?:(?:\\s++|(?<designator>t))" + CLOCK + "|(?=\\s|z$))" + ZONE + ")?(?:\\s++(?<era>bc|ad))?";

    private static final Pattern TIME = Pattern.compile(CLOCK + ZONE);
    private static final Pattern COMPACT_CLOCK = Pattern.compile("(?<=\\dt)(\\d\\d)(\\d\\d)(\\d\\d)(?!\\d)");
    private static final List<Pattern> DATED = Stream.of(
                    "(?<year>\\d{4,9}+)(?<separator>[-/])" + MONTH_NUMBER + "\\k<separator>" + DAY,
                    YEAR + "(?<month>\\d\\d)(?<day>\\d\\d)",
                    MONTH_NUMBER + "/" + DAY + "/" + YEAR,
                    MONTH_NAME + "\\s++" + DAY + ",?\\s++" + YEAR,
                    DAY + "(?<separator>[ -])" + MONTH_NAME + "\\k<separator>" + YEAR)
            .map(date -> Pattern.compile(date + AFTER_DATE))
            .toList();

    /** Reads a date, which a time and then a zone may follow. */
    static Moment read(Spelling spelling) {
        String text = spelling.folded();
        return switch (text) {
            case "infinity", "+infinity" -> new Moment(DateTimes.INFINITY, 0, ZoneOffset.UTC);
            case "-infinity" -> new Moment(DateTimes.NEGATIVE_INFINITY, 0, ZoneOffset.UTC);
            case "epoch" -> new Moment(-DateTimes.UNIX_EPOCH_DAYS, 0, ZoneOffset.UTC);
            default -> {
                Matcher parts = matchDated(COMPACT_CLOCK.matcher(text).replaceFirst("$1:$2:$3"), spelling);
                yield new Moment(
                        date(parts, spelling),
                        parts.group("hour") == null ? 0 : time(parts, spelling),
                        Zones.read(parts.group("zone"), spelling));
            }
        };
    }

    /** Reads a time of day. A date before it and a zone after it are checked, and have no effect. */
    static long readTime(Spelling spelling) {
        String text = spelling.folded();
        Matcher parts = TIME.matcher(text);
        boolean readable;
        if (parts.matches()) {
            // Without a date, a zone whose clocks change has no offset.
            readable = Zones.read(parts.group("zone"), spelling).getRules().isFixedOffset();
        } else {
            parts = matchDated(text, spelling);
            date(parts, spelling);
            Zones.read(parts.group("zone"), spelling);
            readable = parts.group("hour") != null && parts.group("designator") == null;
        }
        if (!readable) {
            throw unreadable(spelling);
        }
        return time(parts, spelling);
    }

    /** Microseconds ahead of UTC. A time that a change of clocks skips or repeats takes the lesser offset. */
    long offsetMicros() {
        // The last day that java.time has is far outside any range, and must not be stepped past.
        LocalDate day = DateTimes.toLocalDate(Math.min(date, Integer.MAX_VALUE));
        LocalDateTime local = day.atStartOfDay().plusSeconds(time / DateTimes.MICROS_PER_SECOND);
        return Zones.offsetOfLocal(zone.getRules(), local);
    }

    private static Matcher matchDated(String text, Spelling spelling) {
        for (Pattern pattern : DATED) {
            Matcher parts = pattern.matcher(text);
            if (parts.matches()) {
                return parts;
            }
        }
        throw unreadable(spelling);
    }

    private static long date(Matcher parts, Spelling spelling) {
        int yearOfEra = number(parts, "year");
        int year = "bc".equals(parts.group("era")) ? 1 - yearOfEra : yearOfEra;
        int month = month(parts.group("month"), spelling);
        int day = number(parts, "day");
        if (yearOfEra == 0 || !DateTimes.exists(year, month, day)) {
            throw spelling.outOfRange("date/time field value");
        }
        return DateTimes.days(year, month, day);
    }

    private static int month(String text, Spelling spelling) {
        if (Ascii.isDigit(text.charAt(0))) {
            return Integer.parseInt(text);
        }
        for (int index = 0; index < MONTHS.size(); index++) {
            String name = MONTHS.get(index);
            if (text.length() == 3 ? name.startsWith(text) : name.equals(text)) {
                return index + 1;
            }
        }
        throw unreadable(spelling);
    }

    private static long time(Matcher parts, Spelling spelling) {
        int hour = number(parts, "hour");
        int minute = number(parts, "minute");
        int second = number(parts, "second");
        String half = parts.group("half");
        int hourOfDay = half == null ? hour : hour % 12 + (half.equals("pm") ? 12 : 0);
        long micros = ((hourOfDay * 60L + minute) * 60 + second) * DateTimes.MICROS_PER_SECOND
                + fractionMicros(parts.group("fraction"));
        if ((half != null && hour > 12) || minute >= 60 || second > 60 || micros > DateTimes.MICROS_PER_DAY) {
            throw spelling.outOfRange("date/time field value");
        }
        return micros;
    }

    /** Rounds a point and digits through a double, as PostgreSQL does. */
    static long fractionMicros(@Nullable String fraction) {
        return fraction == null ? 0 : (long) Math.rint(Double.parseDouble(fraction) * 1e6);
    }

    private static int number(Matcher parts, String group) {
        String digits = parts.group(group);
        return digits == null ? 0 : Integer.parseInt(digits);
    }

    private static FreshetException unreadable(Spelling spelling) {
        return spelling.invalid().withHint("Write dates and times as in 2024-01-31 12:30:00+02.");
    }
}
