package dev.freshet.columns.type;

/** How values lie in memory. There are only three, so that code which merely moves or compares values stays small. */
public enum Layout {
    LONG,
    BYTES,
    NUMERIC
}
