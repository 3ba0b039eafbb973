package dev.freshet.dataflow.function;

import dev.freshet.columns.type.Type;
import java.io.Serializable;
import java.util.Locale;

/** What a function declares that it takes or gives at one position. */
public sealed interface Slot extends Serializable {
    /** One type, which has no modifiers. */
    record Exact(Type type) implements Slot {
        @Override
        public String toString() {
            return type.toString();
        }
    }

    /** PostgreSQL's pseudo-types. */
    enum Polymorphic implements Slot {
        /** Any type, whatever the other arguments are. */
        ANY,
        /** The call's element type, on which this and the next three must agree exactly. */
        ANY_ELEMENT,
        ANY_NON_ARRAY,
        ANY_ENUM,
        ANY_ARRAY,
        /** The common type of all the arguments in this slot and the next, to which they are cast. */
        ANY_COMPATIBLE,
        ANY_COMPATIBLE_ARRAY;

        @Override
        public String toString() {
            return name().replace("_", "").toLowerCase(Locale.ROOT);
        }
    }
}
