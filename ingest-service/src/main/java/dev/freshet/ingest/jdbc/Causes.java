package dev.freshet.ingest.jdbc;

import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.Objects;
import java.util.concurrent.TimeoutException;

/** Looks inside what drivers throw. */
public final class Causes {
    private Causes() {}

    public static boolean include(Throwable failure, Class<? extends Throwable> kind) {
        Throwable cause = failure.getCause();
        return kind.isInstance(failure) || (cause != null && include(cause, kind));
    }

    /** The innermost cause's words, on one line. */
    public static String message(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        if (root instanceof TimeoutException || root instanceof SocketTimeoutException) {
            return "it does not answer";
        }
        if (root instanceof UnknownHostException) {
            return "the host's name is not known";
        }
        return Objects.requireNonNullElse(root.getMessage(), root.getClass().getSimpleName())
                .replaceAll("\\s*\n\\s*", " ");
    }
}
