package dev.freshet.ingest.kafka.decode;

import org.jspecify.annotations.Nullable;

/**
 * What a record's value asks for.
 *
 * @param value the text of the column {@code value}, for a PUT
 */
record Effect(Action action, byte @Nullable [] value) {
    enum Action {
        PUT,
        /** An event that names a row by the record's key. */
        DELETE,
        /** As DELETE, but it may also lack a key, and then takes back the error of the records that did. */
        TOMBSTONE,
        TRUNCATE,
        NONE
    }

    static final Effect DELETE = new Effect(Action.DELETE, null);
    static final Effect TOMBSTONE = new Effect(Action.TOMBSTONE, null);
    static final Effect TRUNCATE = new Effect(Action.TRUNCATE, null);
    static final Effect NONE = new Effect(Action.NONE, null);

    static Effect put(byte @Nullable [] value) {
        return new Effect(Action.PUT, value);
    }
}
