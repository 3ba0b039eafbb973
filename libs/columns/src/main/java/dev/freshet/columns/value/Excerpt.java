package dev.freshet.columns.value;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Input as an error message quotes it. Errors are stored as rows, so a long value is cut short. */
public final class Excerpt {
    private static final int MAX_BYTES = 200;

    private Excerpt() {}

    public static String quote(byte[] bytes, int from, int to) {
        int length = Math.min(to - from, MAX_BYTES);
        String text = new String(bytes, from, length, UTF_8).replace("\0", "\\0");
        return '"' + text + (length < to - from ? "...\"" : "\"");
    }
}
