package dev.freshet.dataflow.function;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A template of {@code to_char} and {@code to_number}, in the C locale.
 *
 * @param items a pattern's name, or a double quote and then a literal character
 * @param whole the digit places before the point; {@code fraction} are after it, and {@code shift} after a V
 * @param firstZero the whole place from which leading zeros are shown, or past every place
 * @param lastZero the number of places up to the last 0
 */
record NumberTemplate(List<String> items, int whole, int fraction, int shift, int firstZero, int lastZero) {
    private static final List<String> PATTERNS =
            List.of("EEEE FM MI PL PR RN SG SP TH , . 0 9 B C D G L S V".split(" ", -1));
    private static final List<String> SIGNS = List.of("S", "MI", "PL", "SG", "PR");
    private static final int MAX_LENGTH = 10_000;

    static NumberTemplate parse(String template) {
        require(template.length() <= MAX_LENGTH, "a number format may have at most " + MAX_LENGTH + " characters");
        List<String> items = split(template);
        Set<String> seen = new HashSet<>();
        int whole = 0;
        int fraction = 0;
        int shift = 0;
        int firstZero = Integer.MAX_VALUE;
        int lastZero = 0;
        for (String item : items) {
            check(item.toUpperCase(Locale.ROOT), seen);
            if (item.equals("9") && seen.contains("V")) {
                shift++;
            } else if (isDigit(item) && seen.contains(".")) {
                fraction++;
            } else if (isDigit(item)) {
                firstZero = item.equals("0") ? Math.min(firstZero, whole) : firstZero;
                whole++;
            }
            lastZero = item.equals("0") ? whole + fraction : lastZero;
        }
        return new NumberTemplate(items, whole, fraction, shift, firstZero, lastZero);
    }

    static boolean isDigit(String item) {
        return item.equals("9") || item.equals("0");
    }

    boolean has(String pattern) {
        return items.contains(pattern);
    }

    boolean isRoman() {
        return has("RN") || has("rn");
    }

    /** Whether a sign has a place of its own, away from the digits. */
    boolean placesSign() {
        return has("MI") || has("PL") || has("SG");
    }

    /** Whether an S comes before the point, or there is none. */
    boolean hasSignBeforePoint() {
        return has("S") && (!has(".") || items.indexOf("S") < items.indexOf("."));
    }

    private static List<String> split(String template) {
        List<String> items = new ArrayList<>();
        boolean quoted = false;
        int next = 0;
        while (next < template.length()) {
            String pattern = quoted ? null : patternAt(template, next);
            if (pattern != null) {
                next += pattern.length();
                String upper = pattern.toUpperCase(Locale.ROOT);
                items.add(
                        upper.equals("D")
                                ? "."
                                : upper.equals("G") ? "," : upper.equals("TH") || upper.equals("RN") ? pattern : upper);
            } else if (template.charAt(next) == '"') {
                quoted = !quoted;
                next++;
            } else {
                boolean escapes = template.charAt(next) == '\\'
                        && next + 1 < template.length()
                        && (quoted || template.charAt(next + 1) == '"');
                String literal = Character.toString(template.codePointAt(escapes ? next + 1 : next));
                items.add('"' + literal);
                next += literal.length() + (escapes ? 1 : 0);
            }
        }
        return items;
    }

    private static @Nullable String patternAt(String template, int position) {
        return PATTERNS.stream()
                .flatMap(pattern -> Stream.of(pattern, pattern.toLowerCase(Locale.ROOT)))
                .filter(pattern -> template.startsWith(pattern, position) && !pattern.equals("sp"))
                .findFirst()
                .orElse(null);
    }

    private static void check(String item, Set<String> seen) {
        if (item.startsWith("\"")) {
            return;
        }
        require(!seen.contains("EEEE"), "\"EEEE\" must be the last pattern used");
        require(!isDigit(item) || !seen.contains("PR"), '"' + item + "\" must be ahead of \"PR\"");
        require(seen.add(item) || !List.of(".", "S", "RN").contains(item), "cannot use \"" + item + "\" twice");
        List<String> others = switch (item) {
            case "." -> List.of("V", "RN");
            case "V" -> List.of(".", "RN");
            case "S", "PR" -> Stream.concat(SIGNS.stream(), Stream.of("RN")).toList();
            case "MI", "PL", "SG" -> List.of("S", "RN");
            case "RN" -> Stream.concat(SIGNS.stream(), Stream.of(".", "V", "0")).toList();
            case "EEEE" ->
                Stream.concat(SIGNS.stream(), Stream.of("FM", "V", "RN")).toList();
            default -> List.of();
        };
        for (String other : others) {
            require(
                    other.equals(item) || !seen.contains(other),
                    "cannot use \"" + other + "\" and \"" + item + "\" together");
        }
    }

    private static void require(boolean condition, String complaint) {
        if (!condition) {
            throw Errors.invalid(complaint);
        }
    }
}
