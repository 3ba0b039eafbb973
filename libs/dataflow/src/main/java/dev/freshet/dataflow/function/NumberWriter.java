package dev.freshet.dataflow.function;

import java.util.List;
import java.util.Locale;

/** Lays one number's digits out over a template's places. */
final class NumberWriter {
    private final NumberTemplate template;
    private final boolean negative;
    private final boolean compact;
    private final boolean bracketed;
    private final boolean signFollows;
    private final String digits;
    private final int emptyPlaces;

    /** The last of {@link #digits} that FM keeps, or -1 if none are dropped. */
    private final int lastKept;

    private final int placeBeforeSign;
    private final StringBuilder out = new StringBuilder();
    private boolean signWritten;
    private boolean inNumber;
    private int place;
    private int next;

    /** {@code plain} is the number without its sign, already rounded to {@code fraction} places. */
    NumberWriter(NumberTemplate template, boolean negative, String plain, int fraction) {
        this.template = template;
        this.negative = negative;
        int whole = template.whole() + template.shift();
        int needed = plain.contains(".") ? plain.indexOf('.') : plain.length();
        digits = needed > whole ? "#".repeat(whole) + "." + "#".repeat(fraction) : plain;
        emptyPlaces = Math.max(0, whole - needed);
        compact = template.has("FM");
        bracketed = template.has("PR") && (negative || !compact);
        signWritten = template.placesSign()
                ? template.has("MI") || template.has("SG")
                : !negative && compact && !template.has("S");
        long digitsBeforeSign = template.items().stream()
                .takeWhile(item -> !item.equals("S"))
                .filter(NumberTemplate::isDigit)
                .count();
        signFollows = template.has("S") && (!template.hasSignBeforePoint() || digitsBeforeSign == whole);
        lastKept = compact && template.has(".") && digits.contains(".") ? findLastKept() : -1;
        placeBeforeSign =
                whole + fraction - 2 + (emptyPlaces > 0 || !signWritten ? 1 : 0) + (template.has(".") ? 1 : 0);
    }

    private int findLastKept() {
        int last = digits.length() - 1;
        while (digits.charAt(last) == '0' && last > template.lastZero() - emptyPlaces) {
            last--;
        }
        return last;
    }

    String write() {
        String blank = compact ? "" : " ";
        for (String item : template.items()) {
            switch (item) {
                case "9", "0", "." -> writePlace(item.equals("0"), blank);
                case "," -> out.append(inNumber ? "," : blank);
                case "L" -> out.append(' ');
                case "MI" -> out.append(negative ? "-" : blank);
                case "PL" -> out.append(negative ? blank : "+");
                case "SG" -> out.append(negative ? '-' : '+');
                case "TH" -> out.append(ordinal().toUpperCase(Locale.ROOT));
                case "th" -> out.append(ordinal());
                default -> out.append(item.startsWith("\"") ? item.substring(1) : "");
            }
        }
        // PostgreSQL's result ends where a place finds no digit left.
        return out.indexOf("\0") < 0 ? out.toString() : out.substring(0, out.indexOf("\0"));
    }

    private void writePlace(boolean forced, String blank) {
        boolean endsAtPoint = lastKept >= 0 && digits.charAt(lastKept) == '.';
        boolean loneZero = next == 0 && digits.startsWith("0.") && template.firstZero() == Integer.MAX_VALUE;
        if (!signWritten
                && !signFollows
                && (place >= emptyPlaces || place == template.firstZero())
                && (!loneZero || endsAtPoint)) {
            out.append(template.has("S") ? (negative ? "-" : "+") : negative ? (bracketed ? "<" : "-") : blank);
            signWritten = true;
        }
        if (place < emptyPlaces) {
            inNumber = place >= template.firstZero();
            out.append(inNumber ? "0" : blank);
        } else {
            char digit = next < digits.length() ? digits.charAt(next) : '\0';
            boolean dropped = digit != '.' && lastKept >= 0 && next > lastKept && !forced;
            inNumber = digit != '.' && !dropped && !loneZero;
            out.append(dropped ? "" : !loneZero ? String.valueOf(digit) : endsAtPoint ? "0" : blank);
            next = Math.min(next + 1, digits.length());
        }
        if (place == placeBeforeSign && lastKept != next) {
            out.append(signWritten && bracketed ? (negative ? ">" : " ") : signFollows ? (negative ? "-" : "+") : "");
        }
        place++;
    }

    private String ordinal() {
        if (negative || digits.startsWith("#") || template.has(".")) {
            return "";
        }
        int last = digits.charAt(digits.length() - 1) - '0';
        if (last < 0 || last > 9) {
            throw Errors.invalid('"' + digits + "\" is not a number");
        }
        return last > 3 || digits.startsWith("1", digits.length() - 2)
                ? "th"
                : List.of("th", "st", "nd", "rd").get(last);
    }
}
