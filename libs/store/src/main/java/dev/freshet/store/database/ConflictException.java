package dev.freshet.store.database;

/** The store no longer holds what the caller built on, so nothing was written. Read it again and start over. */
public final class ConflictException extends RuntimeException {
    public ConflictException(String message) {
        super(message);
    }
}
