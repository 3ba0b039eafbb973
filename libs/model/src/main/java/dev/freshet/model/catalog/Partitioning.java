package dev.freshet.model.catalog;

/**
 * How a subsource's rows lie apart. Range {@code r} holds the {@code r}th of {@code count} equal shares of the keyspace
 * ids, and its number leads the sort key.
 *
 * @param column the position of {@code partition_by}, or -1
 * @param strays whether a plugin may give a row an id in another share than its {@code column} hashes to. Such a row is
 *     kept in range {@code count + r}, so that a search by the column need not read every share
 */
public record Partitioning(int count, int column, boolean strays) {
    public static final Partitioning NONE = new Partitioning(1, -1, false);
}
