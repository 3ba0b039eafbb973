package dev.freshet.model.upstream;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;

/** How a topic's records become the rows of a table. */
public record Decoding(Envelope envelope, Format key, Format value) {
    public static final Decoding DEFAULT = of(null, null, null);

    /** What a record does to the table. */
    public enum Envelope {
        /** It adds a row. */
        APPEND,
        /** It replaces the row of its key, or without a value deletes it. */
        UPSERT,
        /** Its value is a Debezium change event for the row of its key. */
        DEBEZIUM
    }

    /** What the bytes of a key or a value are read as. */
    public enum Format {
        JSON,
        TEXT,
        BYTES
    }

    /** With the default for each part that is absent. */
    public static Decoding of(@Nullable Envelope envelope, @Nullable Format key, @Nullable Format value) {
        return new Decoding(
                requireNonNullElse(envelope, Envelope.APPEND),
                requireNonNullElse(key, envelope == Envelope.DEBEZIUM ? Format.JSON : Format.TEXT),
                requireNonNullElse(value, Format.JSON));
    }

    /** What a definition says: as {@link #of}, but absent if every part is. */
    public static @Nullable Decoding stated(@Nullable Envelope envelope, @Nullable Format key, @Nullable Format value) {
        return envelope == null && key == null && value == null ? null : of(envelope, key, value);
    }
}
