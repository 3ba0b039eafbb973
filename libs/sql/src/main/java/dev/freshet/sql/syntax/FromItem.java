package dev.freshet.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that a {@code FROM} clause reads. */
public sealed interface FromItem {
    int position();

    /** A relation, by its dotted name. */
    record Named(List<String> name, int position) implements FromItem {}

    record Derived(Query query, boolean lateral, int position) implements FromItem {}

    /** Functions side by side. Their arguments see the items before them, with or without {@code LATERAL}. */
    record Functions(List<Term.Call> calls, boolean ordinality, int position) implements FromItem {}

    /** An item under a new name, with new names for its first columns. */
    record Aliased(FromItem item, String name, List<String> columns, int position) implements FromItem {}

    /** A join, with at most one of {@code on}, {@code using} and {@code natural}. */
    record Joined(
            FromItem left,
            FromItem right,
            Side kept,
            @Nullable Term on,
            @Nullable Using using,
            boolean natural,
            int position)
            implements FromItem {}

    /** The columns that a join equates, and perhaps a name that qualifies them. */
    record Using(List<String> columns, @Nullable String alias) {}

    /** Whose rows a join keeps when they find no partner. */
    enum Side {
        NEITHER,
        LEFT,
        RIGHT,
        BOTH;

        public boolean padsLeft() {
            return this == RIGHT || this == BOTH;
        }

        public boolean padsRight() {
            return this == LEFT || this == BOTH;
        }
    }
}
