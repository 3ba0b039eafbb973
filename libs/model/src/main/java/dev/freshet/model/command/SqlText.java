package dev.freshet.model.command;

/**
 * An expression as it was written.
 *
 * @param offset how many characters of the request come before it, so that errors point into the request
 */
public record SqlText(String sql, int offset) {
    /** Text that is part of no request. */
    public static SqlText of(String sql) {
        return new SqlText(sql, 0);
    }
}
