package dev.freshet.embedded;

/** The server cannot start or stop. The message is complete, and fit to show to a user. */
public final class EmbeddedPostgresException extends RuntimeException {
    EmbeddedPostgresException(String message) {
        super(message);
    }

    EmbeddedPostgresException(String message, Throwable cause) {
        super(message, cause);
    }
}
