package dev.freshet.model.command;

/** What a {@code CREATE} does if its name is taken. */
public enum IfTaken {
    FAIL,
    /** {@code IF NOT EXISTS}. */
    SKIP,
    /** {@code OR REPLACE}. */
    REPLACE
}
