package dev.freshet.dataflow.function;

import dev.freshet.columns.type.Type;

/** Short names for declaring functions. */
final class Slots {
    static final Slot.Exact BOOLEAN = new Slot.Exact(Type.BOOLEAN);
    static final Slot.Exact SMALLINT = new Slot.Exact(Type.SMALLINT);
    static final Slot.Exact INTEGER = new Slot.Exact(Type.INTEGER);
    static final Slot.Exact BIGINT = new Slot.Exact(Type.BIGINT);
    static final Slot.Exact REAL = new Slot.Exact(Type.REAL);
    static final Slot.Exact DOUBLE = new Slot.Exact(Type.DOUBLE);
    static final Slot.Exact NUMERIC = new Slot.Exact(Type.NUMERIC);
    static final Slot.Exact TEXT = new Slot.Exact(Type.TEXT);
    static final Slot.Exact CHAR = new Slot.Exact(Type.CHAR);
    static final Slot.Exact BYTEA = new Slot.Exact(Type.BYTEA);
    static final Slot.Exact UUID = new Slot.Exact(Type.UUID);
    static final Slot.Exact DATE = new Slot.Exact(Type.DATE);
    static final Slot.Exact TIME = new Slot.Exact(Type.TIME);
    static final Slot.Exact TIMESTAMP = new Slot.Exact(Type.TIMESTAMP);
    static final Slot.Exact TIMESTAMPTZ = new Slot.Exact(Type.TIMESTAMPTZ);
    static final Slot.Exact INTERVAL = new Slot.Exact(Type.INTERVAL);
    static final Slot.Exact JSON = new Slot.Exact(Type.JSON);
    static final Slot.Exact JSONB = new Slot.Exact(Type.JSONB);
    static final Slot.Exact TEXTS = new Slot.Exact(Type.arrayOf(Type.TEXT));
    static final Slot.Exact INTEGERS = new Slot.Exact(Type.arrayOf(Type.INTEGER));

    private Slots() {}
}
