package dev.freshet.columns.type;

/** A type without its modifiers. Each constant says how it encodes a value; names and encodings are stored. */
public enum Kind {
    /** 0 or 1. */
    BOOLEAN(Layout.LONG),
    SMALLINT(Layout.LONG),
    INTEGER(Layout.LONG),
    BIGINT(Layout.LONG),
    /** The value widened to a double, as {@link Double#doubleToLongBits}, so there is one NaN. */
    REAL(Layout.LONG),
    /** {@link Double#doubleToLongBits}. */
    DOUBLE(Layout.LONG),
    NUMERIC(Layout.NUMERIC),
    /** UTF-8. */
    TEXT(Layout.BYTES),
    /** UTF-8. */
    VARCHAR(Layout.BYTES),
    /** UTF-8, with its padding. */
    CHAR(Layout.BYTES),
    BYTEA(Layout.BYTES),
    /** 16 bytes, most significant first. */
    UUID(Layout.BYTES),
    /** Days since 2000-01-01; the least and greatest long are the infinities. */
    DATE(Layout.LONG),
    /** Microseconds since midnight, up to and including 24:00. */
    TIME(Layout.LONG),
    /** Microseconds since 2000-01-01, the epoch at which PostgreSQL's range fits; infinities as for a date. */
    TIMESTAMP(Layout.LONG),
    /** As {@link #TIMESTAMP}, in UTC. */
    TIMESTAMPTZ(Layout.LONG),
    /** 16 bytes, little-endian: months (4), days (4), microseconds (8). */
    INTERVAL(Layout.BYTES),
    /** The text as it was written. */
    JSON(Layout.BYTES),
    /** The text that PostgreSQL prints. */
    JSONB(Layout.BYTES),
    /** The label. The type carries the order. */
    ENUM(Layout.BYTES),
    /** The text that PostgreSQL prints, bounds included. */
    ARRAY(Layout.BYTES),
    /** Any other upstream type, as its text. */
    OTHER(Layout.BYTES);

    private final Layout layout;

    Kind(Layout layout) {
        this.layout = layout;
    }

    public Layout layout() {
        return layout;
    }
}
