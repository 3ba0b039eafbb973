package dev.freshet.dataflow.regex;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;

/**
 * The options of a pattern.
 *
 * @param syntax the letter of its dialect: {@code a} advanced, {@code q} literal, {@code b} basic, {@code e} extended
 * @param stopsAtNewline whether a dot and a negated bracket refuse a newline
 * @param anchorsAtNewline whether {@code ^} and {@code $} match at each line
 */
public record RegexFlags(
        boolean global,
        boolean ignoreCase,
        boolean expanded,
        boolean stopsAtNewline,
        boolean anchorsAtNewline,
        char syntax) {
    private static final RegexFlags DEFAULT = new RegexFlags(false, false, false, false, false, 'a');

    public static RegexFlags parse(String letters) {
        return DEFAULT.with(letters);
    }

    /** These flags, for a function that has no use for {@code g}. */
    public RegexFlags once(String function) {
        if (global) {
            throw new FreshetException(ErrorCode.INVALID_VALUE, function + "() does not support the \"global\" option");
        }
        return this;
    }

    RegexFlags with(String letters) {
        boolean all = global;
        boolean folds = ignoreCase;
        boolean spaced = expanded;
        boolean stops = stopsAtNewline;
        boolean anchors = anchorsAtNewline;
        char dialect = syntax;
        for (int letter : letters.codePoints().toArray()) {
            switch (letter) {
                case 'g' -> all = true;
                case 'i', 'c' -> folds = letter == 'i';
                case 'x', 't' -> spaced = letter == 'x';
                case 'b', 'e', 'q' -> dialect = (char) letter;
                case 'm', 'n', 'p', 'w', 's' -> {
                    stops = letter != 'w' && letter != 's';
                    anchors = letter != 'p' && letter != 's';
                }
                default ->
                    throw new FreshetException(
                            ErrorCode.INVALID_VALUE,
                            "invalid regular expression option: \"" + Character.toString(letter) + "\"");
            }
        }
        return new RegexFlags(all, folds, spaced, stops, anchors, dialect);
    }
}
