package dev.freshet.dataflow.function;

import static dev.freshet.columns.value.DateTimes.MICROS_PER_HOUR;
import static dev.freshet.columns.value.DateTimes.MICROS_PER_MINUTE;
import static dev.freshet.columns.value.DateTimes.MICROS_PER_SECOND;
import static dev.freshet.dataflow.function.Slots.INTERVAL;
import static dev.freshet.dataflow.function.Slots.TEXT;
import static dev.freshet.dataflow.function.Slots.TIMESTAMP;
import static dev.freshet.dataflow.function.Slots.TIMESTAMPTZ;

import dev.freshet.columns.type.Kind;
import dev.freshet.columns.value.DateTimes;
import dev.freshet.columns.value.Interval;
import dev.freshet.columns.value.Numerics;
import dev.freshet.dataflow.function.DateTemplate.Code;
import dev.freshet.dataflow.function.DateTemplate.Part;
import java.util.List;
import java.util.Locale;

/** {@code to_char} of one timestamp or interval. */
final class DateWriter {
    private final Kind kind;
    private final long date;
    private final long year;
    private final int month;
    private final long day;
    private final long micros;

    private DateWriter(Kind kind, long timestamp) {
        this.kind = kind;
        date = DateTimes.dateOf(timestamp);
        long fields = DateTimes.packedFields(date);
        year = DateTimes.year(fields);
        month = DateTimes.month(fields);
        day = DateTimes.day(fields);
        micros = DateTimes.timeOf(timestamp);
    }

    private DateWriter(Interval span) {
        kind = Kind.INTERVAL;
        date = 0;
        year = span.months() / Interval.MONTHS_PER_YEAR;
        month = span.months() % Interval.MONTHS_PER_YEAR;
        day = span.days();
        micros = span.micros();
    }

    static void define(Library library) {
        for (Slot slot : List.of(TIMESTAMP, TIMESTAMPTZ, INTERVAL)) {
            library.define("to_char", "A timestamp or an interval as text, in a format such as YYYY-MM-DD HH24:MI.")
                    .boundForm(
                            List.of(slot, TEXT),
                            TEXT,
                            types -> kernel(types.get(0).kind()));
        }
    }

    private static Kernel kernel(Kind kind) {
        Remembered<DateTemplate> template = DateTemplate.reader();
        return Kernels.toBytes((row, out) -> {
            boolean finite = kind == Kind.INTERVAL ? row.interval(0).isFinite() : DateTimes.isFinite(row.getLong(0));
            if (!finite || row.start(1) == row.end(1)) {
                out.appendNull();
                return;
            }
            DateWriter writer =
                    kind == Kind.INTERVAL ? new DateWriter(row.interval(0)) : new DateWriter(kind, row.getLong(0));
            StringBuilder text = new StringBuilder();
            for (Part part : template.at(row).parts()) {
                String written = writer.write(part);
                text.append(written);
                if (part.isOrdinal() && part.code().isNumber() && part.code() != Code.TZM && !written.isEmpty()) {
                    text.append(inCase(part.suffix(), ordinalSuffix(written)));
                }
            }
            out.appendString(text.toString());
        });
    }

    private String write(Part part) {
        long hour = micros / MICROS_PER_HOUR;
        return switch (part.code()) {
            case LITERAL, SEPARATOR -> part.text();
            case FX -> "";
            case HH24 -> signed(part, hour, 2);
            case HH12 -> number(part, hour % 12 == 0 ? 12 : hour % 12, hour < 0 ? 3 : 2);
            case MI -> signed(part, micros % MICROS_PER_HOUR / MICROS_PER_MINUTE, 2);
            case SS -> signed(part, micros % MICROS_PER_MINUTE / MICROS_PER_SECOND, 2);
            case SSSS -> Long.toString(micros / MICROS_PER_SECOND);
            case MS, US, FF ->
                padded(
                        micros
                                % MICROS_PER_SECOND
                                / Numerics.powerOfTen(DateTimes.MAX_PRECISION - part.fractionDigits()),
                        part.fractionDigits());
            case MERIDIEM -> marker(part, hour % 24 >= 12 ? "PM" : "AM");
            case GROUPED_YEAR -> shownYear() / 1000 + "," + padded(shownYear() % 1000, 3);
            case YEAR -> year(part, shownYear());
            case MM -> signed(part, month, 2);
            case DD -> number(part, day, 2);
            case DDD -> number(part, dayOfYear(), 3);
            case WW -> number(part, (dayOfYear() - 1) / 7 + 1, 2);
            case W -> Long.toString((day - 1) / 7 + 1);
            case Q -> month == 0 ? "" : Integer.toString((month - 1) / 3 + 1);
            case CC -> signed(part, kind == Kind.INTERVAL ? year / 100 : field(TimeField.CENTURY), 2);
            case RM -> month == 0 && year == 0 ? "" : word(part, romanMonth(), part.fills() ? 4 : 0);
            default -> ofCalendar(part);
        };
    }

    private String ofCalendar(Part part) {
        if (kind == Kind.INTERVAL) {
            throw Errors.invalid("invalid format specification for an interval value: " + part.text());
        }
        return switch (part.code()) {
            case ERA -> marker(part, year > 0 ? "AD" : "BC");
            case MONTH_NAME -> name(part, DateTemplate.MONTHS.get(month - 1), "MONTH");
            case DAY_NAME -> name(part, DateTemplate.DAYS.get((int) field(TimeField.DAY_OF_WEEK)), "DAY");
            case D -> Long.toString(field(TimeField.DAY_OF_WEEK) + 1);
            case ID -> Long.toString(field(TimeField.ISO_DAY_OF_WEEK));
            case IW -> number(part, field(TimeField.WEEK), 2);
            case IDDD -> number(part, (field(TimeField.WEEK) - 1) * 7 + field(TimeField.ISO_DAY_OF_WEEK), 3);
            case ISO_YEAR -> year(part, Math.abs(field(TimeField.ISO_YEAR)));
            case J -> Long.toString(field(TimeField.JULIAN));
            case TZ -> kind == Kind.TIMESTAMPTZ ? inCase(part.text(), "UTC") : "";
            case TZH -> "+00";
            case TZM -> "00";
            case OF -> "+" + number(part, 0, 2);
            default -> throw new IllegalArgumentException("not of the calendar: " + part);
        };
    }

    private long field(TimeField field) {
        return Extraction.calendarField(field, date);
    }

    private long shownYear() {
        return kind == Kind.INTERVAL || year > 0 ? year : 1 - year;
    }

    private long dayOfYear() {
        return kind == Kind.INTERVAL
                ? (year * Interval.MONTHS_PER_YEAR + month) * Interval.DAYS_PER_MONTH + day
                : field(TimeField.DAY_OF_YEAR);
    }

    /** An interval's negative months count back from December. */
    private String romanMonth() {
        return DateTemplate.ROMAN_MONTHS.get(month > 0 ? month - 1 : month < 0 ? 12 + month : year < 0 ? 0 : 11);
    }

    private static String year(Part part, long year) {
        int digits = part.text().length();
        return number(
                part,
                digits == 4 ? year : year % Numerics.powerOfTen(digits),
                year < 0 && digits > 1 ? digits + 1 : digits);
    }

    private static String name(Part part, String whole, String longPattern) {
        return word(
                part,
                DateTemplate.name(part, whole),
                part.prefix().isEmpty() && part.text().equalsIgnoreCase(longPattern) ? 9 : 0);
    }

    private static String word(Part part, String word, int width) {
        return inCase(part.text(), word) + " ".repeat(Math.max(0, width - word.length()));
    }

    private static String marker(Part part, String letters) {
        return inCase(
                part.text(), part.text().length() == 2 ? letters : letters.charAt(0) + "." + letters.charAt(1) + ".");
    }

    private static String inCase(String pattern, String word) {
        if (Character.isLowerCase(pattern.charAt(0))) {
            return word.toLowerCase(Locale.ROOT);
        }
        return Character.isLowerCase(pattern.charAt(1)) ? word : word.toUpperCase(Locale.ROOT);
    }

    private static String ordinalSuffix(String number) {
        int last = number.length() - 1;
        return switch (last > 0 && number.charAt(last - 1) == '1' ? '0' : number.charAt(last)) {
            case '1' -> "st";
            case '2' -> "nd";
            case '3' -> "rd";
            default -> "th";
        };
    }

    private static String signed(Part part, long value, int digits) {
        return number(part, value, value < 0 ? digits + 1 : digits);
    }

    private static String number(Part part, long value, int width) {
        return padded(value, part.fills() ? width : 0);
    }

    /** The width includes a minus sign. */
    private static String padded(long value, int width) {
        String sign = value < 0 ? "-" : "";
        String digits = Long.toString(Math.abs(value));
        return sign + "0".repeat(Math.max(0, width - sign.length() - digits.length())) + digits;
    }
}
