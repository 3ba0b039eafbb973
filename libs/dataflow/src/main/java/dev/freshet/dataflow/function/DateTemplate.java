package dev.freshet.dataflow.function;

import dev.freshet.columns.value.DateTimes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The format of {@code to_char}, {@code to_date} and {@code to_timestamp}, taken apart. */
record DateTemplate(List<Part> parts) {
    /** What a pattern stands for. Names are spelled in the case that they give; numbers in upper or lower case. */
    enum Code {
        HH24,
        HH12("HH12", "HH"),
        MI,
        SSSS("SSSSS", "SSSS"),
        SS,
        MS,
        US,
        FF("FF1", "FF2", "FF3", "FF4", "FF5", "FF6"),
        MERIDIEM("AM", "PM", "A.M.", "P.M."),
        ERA("AD", "BC", "A.D.", "B.C."),
        GROUPED_YEAR("Y,YYY"),
        YEAR("YYYY", "YYY", "YY", "Y"),
        IDDD,
        ID,
        IW,
        ISO_YEAR("IYYY", "IYY", "IY", "I"),
        MONTH_NAME("MONTH", "Month", "MON", "Mon"),
        MM,
        DAY_NAME("DAY", "Day", "DY", "Dy"),
        DDD,
        DD,
        D,
        WW,
        W,
        CC,
        J,
        Q,
        RM,
        TZH,
        TZM,
        TZ,
        OF,
        FX,
        /** One character that is no pattern. */
        LITERAL(""),
        /** As {@link #LITERAL}: a space or punctuation, outside quotes. */
        SEPARATOR("");

        @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
        private final List<String> spellings;

        Code(String... spellings) {
            this.spellings = List.of(spellings.length == 0 ? new String[] {name()} : spellings);
        }

        boolean isPattern() {
            return this != LITERAL && this != SEPARATOR;
        }

        boolean isNumber() {
            return switch (this) {
                case MERIDIEM, ERA, MONTH_NAME, DAY_NAME, RM, TZH, TZ, OF, FX, LITERAL, SEPARATOR -> false;
                default -> true;
            };
        }
    }

    /**
     * @param text the pattern as it is spelled, or the character
     * @param prefix {@code FM}, {@code TM} or empty
     * @param suffix {@code TH}, {@code th}, {@code SP} or empty
     */
    record Part(Code code, String text, String prefix, String suffix) {
        boolean fills() {
            return !prefix.equals("FM");
        }

        boolean isOrdinal() {
            return suffix.equalsIgnoreCase("th");
        }
        /** The digits of a fraction of a second. */
        int fractionDigits() {
            return code == Code.MS ? 3 : code == Code.US ? DateTimes.MAX_PRECISION : text.charAt(2) - '0';
        }
    }

    static final List<String> MONTHS = List.of(
            "January",
            "February",
            "March",
            "April",
            "May",
            "June",
            "July",
            "August",
            "September",
            "October",
            "November",
            "December");
    static final List<String> DAYS =
            List.of("Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday");
    static final List<String> ROMAN_MONTHS =
            List.of("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII");

    static Remembered<DateTemplate> reader() {
        return new Remembered<>(1, row -> parse(row.copyString(1)));
    }

    static boolean isSeparator(int character) {
        return character < 0x7F
                && (Character.isWhitespace(character) || (character > ' ' && !Character.isLetterOrDigit(character)));
    }

    /** A month's or day's name as the pattern asks for it: whole, or in three letters. */
    static String name(Part part, String whole) {
        return part.text().length() == (part.code() == Code.MONTH_NAME ? 3 : 2) ? whole.substring(0, 3) : whole;
    }

    private static DateTemplate parse(String format) {
        List<Part> parts = new ArrayList<>();
        int at = 0;
        while (at < format.length()) {
            String prefix = match(format, at, List.of("FM", "fm", "TM", "tm")).toUpperCase(Locale.ROOT);
            at += prefix.length();
            Part pattern = pattern(format, at, prefix);
            if (pattern != null) {
                parts.add(pattern);
                at += pattern.text().length() + pattern.suffix().length();
            } else if (format.startsWith("\"", at)) {
                at++;
                while (at < format.length() && format.charAt(at) != '"') {
                    at = addCharacter(
                            format, format.charAt(at) == '\\' && at + 1 < format.length() ? at + 1 : at, true, parts);
                }
                at++;
            } else if (at < format.length()) {
                at = addCharacter(format, format.startsWith("\\\"", at) ? at + 1 : at, false, parts);
            }
        }
        return new DateTemplate(List.copyOf(parts));
    }

    private static int addCharacter(String format, int at, boolean quoted, List<Part> parts) {
        int character = format.codePointAt(at);
        parts.add(new Part(
                !quoted && isSeparator(character) ? Code.SEPARATOR : Code.LITERAL,
                Character.toString(character),
                "",
                ""));
        return at + Character.charCount(character);
    }

    /** The codes are so ordered that the first to match is the longest. */
    private static @Nullable Part pattern(String format, int at, String prefix) {
        for (Code code : Code.values()) {
            for (String spelling : code.spellings) {
                String text = match(format, at, List.of(spelling, spelling.toLowerCase(Locale.ROOT)));
                if (!text.isEmpty()) {
                    return new Part(code, text, prefix, match(format, at + text.length(), List.of("TH", "th", "SP")));
                }
            }
        }
        return null;
    }

    private static String match(String format, int at, List<String> choices) {
        return choices.stream()
                .filter(choice -> format.startsWith(choice, at))
                .findFirst()
                .orElse("");
    }
}
