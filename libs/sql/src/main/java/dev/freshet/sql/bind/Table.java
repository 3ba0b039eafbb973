package dev.freshet.sql.bind;

import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.Expansion;
import dev.freshet.model.catalog.HiddenColumn;
import dev.freshet.model.catalog.Partitioning;
import dev.freshet.model.catalog.QualifiedName;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What planning needs to know about a relation.
 *
 * @param id what the plan calls the relation; any number will do for one that is not in the catalog
 * @param key the columns by which the rows of each range are sorted; there may be none
 * @param keyIsPrimary whether {@code key} is the upstream table's primary key
 * @param indexes the keys of the other orders in which reads can have its rows
 * @param estimatedRows only steers the order of joins
 * @param hidden what a stored row has after the columns
 */
public record Table(
        long id,
        QualifiedName name,
        List<Field> columns,
        List<Integer> key,
        boolean keyIsPrimary,
        List<List<Integer>> indexes,
        long estimatedRows,
        List<HiddenColumn> hidden,
        Partitioning partitioning) {
    public Table {
        columns = List.copyOf(columns);
        key = List.copyOf(key);
        indexes = List.copyOf(indexes);
        hidden = List.copyOf(hidden);
    }

    /** A relation that stores only its columns. */
    public Table(
            long id,
            QualifiedName name,
            List<Field> columns,
            List<Integer> key,
            boolean keyIsPrimary,
            List<List<Integer>> indexes,
            long estimatedRows) {
        this(id, name, columns, key, keyIsPrimary, indexes, estimatedRows, List.of(), Partitioning.NONE);
    }

    /** A small relation with no key, such as a system relation. */
    public static Table unkeyed(long id, QualifiedName name, List<Field> columns) {
        return new Table(id, name, columns, List.of(), false, List.of(), 0);
    }

    /** An alias, as a query sees it. No plan reads it, so it needs no id. */
    static Table ofAlias(QualifiedName name, Expansion alias) {
        return new Table(
                0,
                name,
                alias.columns(),
                alias.key(),
                alias.keyIsPrimary(),
                List.of(),
                0,
                alias.hasKeyspaceIds()
                        ? List.of(HiddenColumn.KEYSPACE_ID, HiddenColumn.MEMBER)
                        : List.of(HiddenColumn.MEMBER),
                Partitioning.NONE);
    }

    /** The type of one of its own columns. */
    Optional<Type> typeOf(String column) {
        return columns.stream()
                .filter(field -> field.name().equals(column))
                .map(Field::type)
                .findAny();
    }

    /** The columns and then the {@link #readable} hidden ones. */
    public List<Field> nameable() {
        return Stream.concat(columns.stream(), readable().stream().map(HiddenColumn::field))
                .toList();
    }

    /** The columns and then the hidden ones, as a scan gives them. */
    public List<Field> stored() {
        return Stream.concat(columns.stream(), hidden.stream().map(HiddenColumn::field))
                .toList();
    }

    /** Where a stored row has one of its hidden columns. */
    public int position(HiddenColumn column) {
        return columns.size() + hidden.indexOf(column);
    }

    /** The hidden columns that SQL can name. A column of the relation's own takes the name from one. */
    public List<HiddenColumn> readable() {
        return hidden.stream()
                .filter(HiddenColumn::isReadable)
                .filter(column -> columns.stream()
                        .noneMatch(own -> own.name().equals(column.field().name())))
                .toList();
    }

    /** The columns by which all its rows are sorted. */
    public List<Integer> sortKey() {
        return partitioning.count() == 1
                ? key
                : Stream.concat(Stream.of(position(HiddenColumn.RANGE)), key.stream())
                        .toList();
    }
}
