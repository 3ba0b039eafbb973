package dev.freshet.columns.value;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Input as an error message quotes it. Errors are stored as rows, so a long value is cut short. */
public final class Excerpt {
    private static final int MAX_BYTES = 200;

    private Excerpt() {}

    /** The first characters of a longer text, and an ellipsis. To shorten the result changes nothing. */
    public static String shorten(String text, int characters) {
        return text.length() <= characters || text.codePointCount(0, text.length()) <= characters
                ? text
                : text.substring(0, text.offsetByCodePoints(0, characters)) + "...";
    }

    public static String quote(byte[] bytes, int from, int to) {
        int length = Math.min(to - from, MAX_BYTES);
        String text = new String(bytes, from, length, UTF_8).replace("\0", "\\0");
        return '"' + text + (length < to - from ? "...\"" : "\"");
    }
}
