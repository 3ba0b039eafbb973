package dev.freshet.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that a {@code FROM} clause reads. */
public sealed interface FromItem {
    int position();

    /** A relation, by its dotted name. */
    record Named(List<String> name, int position) implements FromItem {}

    record Derived(Query query, int position) implements FromItem {}

    /** An item under a new name, with new names for its first columns. */
    record Aliased(FromItem item, String name, List<String> columns, int position) implements FromItem {}

    /** An inner join, with at most one of {@code on}, {@code using} and {@code natural}. */
    record Joined(FromItem left, FromItem right, @Nullable Term on, List<String> using, boolean natural, int position)
            implements FromItem {}
}
