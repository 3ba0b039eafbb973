package dev.freshet.dataflow.function;

import static dev.freshet.dataflow.function.Slots.DATE;
import static dev.freshet.dataflow.function.Slots.TEXT;
import static dev.freshet.dataflow.function.Slots.TIMESTAMPTZ;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.text.Zones;
import dev.freshet.columns.value.DateTimes;
import dev.freshet.columns.value.Excerpt;
import dev.freshet.columns.value.Numerics;
import dev.freshet.dataflow.function.DateTemplate.Code;
import dev.freshet.dataflow.function.DateTemplate.Part;
import java.util.List;
import java.util.function.ToLongFunction;

/** {@code to_date} and {@code to_timestamp}: reads the fields of one text, as leniently as PostgreSQL does. */
final class DateReader {
    private final String text;
    private final DateFields fields = new DateFields();
    private int at;

    /** Whether FX has made spaces count. */
    private boolean exact;

    /** How many more characters were skipped since the last field than the format has. */
    private int surplus;

    private DateReader(String text) {
        this.text = text;
    }

    static void define(Library library) {
        library.define("to_date", "Reads a date in a format such as DD/MM/YYYY.")
                .boundForm(List.of(TEXT, TEXT), DATE, types -> kernel(DateFields::toDate));
        library.define("to_timestamp", "Reads a timestamp in a format such as DD/MM/YYYY HH24:MI.")
                .boundForm(List.of(TEXT, TEXT), TIMESTAMPTZ, types -> kernel(DateFields::toTimestamp));
    }

    private static Kernel kernel(ToLongFunction<DateFields> result) {
        Remembered<DateTemplate> template = DateTemplate.reader();
        return Kernels.toLong(row -> {
            try {
                return result.applyAsLong(
                        new DateReader(row.copyString(0)).read(template.at(row).parts()));
            } catch (FreshetException failure) {
                throw new FreshetException(
                        failure.code(),
                        failure.detail() + ": " + Excerpt.quote(row.bytes(0), row.start(0), row.end(0)));
            }
        });
    }

    private DateFields read(List<Part> parts) {
        for (int index = 0; index < parts.size() && at < text.length(); index++) {
            Part part = parts.get(index);
            if (!exact && part.code() != Code.FX && (part.code().isPattern() || index == 0)) {
                surplus += skipSpaces();
            }
            if (part.code().isPattern()) {
                fields.noteCalendar(part.code());
                readField(
                        part,
                        !part.fills()
                                || part.isOrdinal()
                                || index + 1 == parts.size()
                                || !startsWithDigit(parts.get(index + 1)));
                if (part.isOrdinal() && part.code().isNumber()) {
                    at = Math.min(text.length(), at + 2);
                }
                surplus = exact ? 0 : skipSpaces();
            } else if (!exact && (part.code() == Code.SEPARATOR ? !DateTemplate.isSeparator(peek()) : surplus > 0)) {
                surplus--;
            } else if (at < text.length()) {
                at = text.offsetByCodePoints(at, 1);
            }
        }
        return fields;
    }

    /** @param delimited whether a number runs to its last digit, and not just for its usual width */
    private void readField(Part part, boolean delimited) {
        Code code = part.code();
        int start = at;
        switch (code) {
            case FX -> exact = true;
            case MERIDIEM ->
                fields.set(
                        part,
                        code,
                        choice(part, part.text().length() == 2 ? List.of("AM", "PM") : List.of("A.M.", "P.M.")));
            case ERA ->
                fields.set(
                        part,
                        code,
                        choice(part, part.text().length() == 2 ? List.of("AD", "BC") : List.of("A.D.", "B.C.")));
            case MONTH_NAME -> fields.set(part, Code.MM, 1 + choice(part, DateTemplate.MONTHS));
            case RM -> fields.set(part, Code.MM, 1 + choice(part, DateTemplate.ROMAN_MONTHS));
            case DAY_NAME -> fields.set(part, Code.D, 1 + choice(part, DateTemplate.DAYS));
            case ID -> fields.set(part, Code.D, Math.min(number(part, 1, delimited), 7) % 7 + 1);
            case HH12, HH24 -> {
                fields.set(part, Code.HH24, number(part, 2, delimited));
                if (code == Code.HH12) {
                    fields.set(part, code, 1);
                }
            }
            case MS, US, FF -> {
                long digits = number(part, part.fractionDigits(), delimited);
                int width = code == Code.MS ? 3 : DateTimes.MAX_PRECISION;
                fields.set(
                        part,
                        code == Code.MS ? code : Code.US,
                        digits * Numerics.powerOfTen(Math.max(0, width - (at - start))));
                if (code == Code.FF) {
                    fields.set(part, code, part.fractionDigits());
                }
            }
            case YEAR, ISO_YEAR -> {
                long year = number(part, part.text().length(), delimited);
                fields.setYear(part, part.text().length() < 4 && at - start < 4 ? nearest2020(year) : year);
            }
            case GROUPED_YEAR -> {
                long thousands = number(part, 1, true);
                if (!take(',')) {
                    throw invalid(part);
                }
                fields.setYear(part, thousands * 1000 + number(part, 3, false));
            }
            case IDDD -> fields.set(part, Code.DDD, number(part, 3, delimited));
            case IW -> fields.set(part, Code.WW, number(part, 2, delimited));
            case TZ, OF, TZH -> readZone(part, delimited);
            case TZM -> fields.set(part, code, number(part, 2, delimited));
            default -> fields.set(part, code, number(part, part.text().length(), delimited));
        }
    }

    private void readZone(Part part, boolean delimited) {
        int start = at;
        while (part.code() == Code.TZ && Character.isLetter(peek())) {
            at++;
        }
        if (at > start) {
            fields.set(
                    part, Code.TZ, Zones.abbreviated(text.substring(start, at)).getTotalSeconds());
            return;
        }
        // A minus sign may have been skipped as a separator.
        boolean west = take('-') || (!take('+') && !take(' ') && surplus > 0 && text.charAt(at - 1) == '-');
        fields.set(part, Code.OF, west ? 1 : 0);
        fields.set(part, Code.TZH, number(part, 2, delimited));
        if (part.code() != Code.TZH && take(':')) {
            fields.set(part, Code.TZM, number(part, 2, delimited));
        }
    }

    private long number(Part part, int width, boolean delimited) {
        skipSpaces();
        int start = at;
        int limit = delimited ? text.length() : Math.min(text.length(), at + width);
        int sign = take('-') ? -1 : 1;
        if (sign > 0) {
            take('+');
        }
        int firstDigit = at;
        long value = 0;
        while (at < limit && peek() >= '0' && peek() <= '9') {
            value = value * 10 + text.charAt(at++) - '0';
            if (value > Integer.MAX_VALUE) {
                throw Errors.outOfRange("value for \"" + part.text() + "\"");
            }
        }
        if (at == firstDigit || (!delimited && at - start < width)) {
            throw invalid(part);
        }
        return sign * value;
    }

    /** The position of the longest choice that comes next. */
    private int choice(Part part, List<String> choices) {
        boolean named = part.code() == Code.MONTH_NAME || part.code() == Code.DAY_NAME;
        int best = -1;
        int length = 0;
        for (int index = 0; index < choices.size(); index++) {
            String word = named ? DateTemplate.name(part, choices.get(index)) : choices.get(index);
            if (word.length() > length && text.regionMatches(true, at, word, 0, word.length())) {
                best = index;
                length = word.length();
            }
        }
        if (best < 0) {
            throw invalid(part);
        }
        at += length;
        return best;
    }

    private int skipSpaces() {
        int start = at;
        while (peek() <= ' ' && Character.isWhitespace(peek())) {
            at++;
        }
        return at - start;
    }

    private char peek() {
        return at < text.length() ? text.charAt(at) : '\0';
    }

    private boolean take(char wanted) {
        boolean found = peek() == wanted;
        at += found ? 1 : 0;
        return found;
    }

    private static boolean startsWithDigit(Part part) {
        return part.code().isNumber() || Character.isDigit(part.text().charAt(0));
    }

    private static long nearest2020(long year) {
        return year + (year < 70 ? 2000 : year < 100 ? 1900 : year < 520 ? 2000 : 1000);
    }

    private static FreshetException invalid(Part part) {
        return Errors.invalid("invalid value for \"" + part.text() + "\"");
    }
}
