package dev.freshet.plugin;

import org.jspecify.annotations.Nullable;

/**
 * Takes a plugin's rows, one at a time: {@code output.set("word", word).emit()}.
 *
 * <p>A column that was not set since the last row takes the value of the input column of its name, and is NULL if there
 * is none. Setting a column that is not in {@link Call#outputs}, or emitting a value that does not fit its column,
 * makes the input row an error, even if the exception is caught.
 */
public interface Output {
    /** Sets a column to null or to a value of its {@link Column#javaType}. Any numeric column takes a whole number. */
    Output set(String column, @Nullable Object value);

    /** Sets a column of any type from text, as PostgreSQL reads it. */
    Output setText(String column, @Nullable String text);

    /** Gives the next row its keyspace id, as 64 unsigned bits. Without one, Freshet derives it. */
    Output keyspaceId(long id);

    /** Ends a row. It throws once Freshet wants no more, as when a limit is reached: let the exception pass. */
    void emit();
}
