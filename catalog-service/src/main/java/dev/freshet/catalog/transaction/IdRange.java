package dev.freshet.catalog.transaction;

/** The ids from {@code first} up to but not including {@code end}. */
record IdRange(long first, long end) {
    static final IdRange NONE = new IdRange(0, 0);
}
