package dev.freshet.plugin;

import org.jspecify.annotations.Nullable;

/** One row of a subsource's select list. NULL is null. A name that is not in {@link Call#inputs} is an error. */
public interface Row {
    /**
     * A value as its column's {@link Column#javaType}.
     *
     * @throws IllegalArgumentException if it is not of the given class
     */
    <T> @Nullable T get(String column, Class<T> type);

    /** A value of any type, as PostgreSQL prints it. */
    @Nullable
    String text(String column);
}
