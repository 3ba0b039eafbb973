package dev.freshet.store.database;

/** The lease has been released or taken by another process, which ends its holder's right to write. */
public final class LeaseLostException extends RuntimeException {
    public LeaseLostException(String message) {
        super(message);
    }
}
