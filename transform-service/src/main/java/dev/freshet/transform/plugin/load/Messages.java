package dev.freshet.transform.plugin.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.columns.error.FreshetException;

/** Makes what a plugin says fit to be stored and shown. */
final class Messages {
    private static final int MAX_CHARACTERS = 500;
    private static final int MAX_CAUSES = 10;

    private Messages() {}

    /** Text of bounded length that a column can hold. */
    static String clean(String text) {
        String bounded = text.length() > MAX_CHARACTERS ? text.substring(0, MAX_CHARACTERS) + "..." : text;
        return new String(bounded.getBytes(UTF_8), UTF_8).replace("\0", "\\0");
    }

    /** A refusal speaks for itself. Anything else needs its class, and its root cause. */
    static String of(Throwable failure) {
        boolean refusal = failure.getClass() == IllegalArgumentException.class || failure instanceof FreshetException;
        if (refusal && failure.getMessage() != null) {
            return clean(failure.getMessage());
        }
        Throwable root = failure;
        for (int depth = 0; depth < MAX_CAUSES && root.getCause() != null; depth++) {
            root = root.getCause();
        }
        return clean(failure + (failure.getCause() == null ? "" : ", caused by " + root));
    }
}
