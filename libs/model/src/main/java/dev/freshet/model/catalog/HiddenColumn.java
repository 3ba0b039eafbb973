package dev.freshet.model.catalog;

import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;

/** A column that comes after a relation's own, and that {@code *} leaves out. */
public enum HiddenColumn {
    /** The eight bytes by which a row is routed. */
    KEYSPACE_ID(new Field("_keyspace_id", Type.BYTEA), true),
    /** Which of a {@link Partitioning}'s ranges holds the row. */
    RANGE(new Field("_range", Type.INTEGER), false),
    /** A digest of the input row for which a plugin emitted the row. */
    ORIGIN(new Field("_origin", Type.UUID), false),
    /** The member of an alias that the row comes from. */
    MEMBER(new Field("_member", Type.TEXT), true);

    @SuppressWarnings("ImmutableEnumChecker") // A field is a record of unmodifiable collections.
    private final Field field;

    private final boolean readable;

    HiddenColumn(Field field, boolean readable) {
        this.field = field;
        this.readable = readable;
    }

    public Field field() {
        return field;
    }

    /** Whether SQL can name it. */
    public boolean isReadable() {
        return readable;
    }
}
