package dev.freshet.sql.bind;

import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Index;
import dev.freshet.model.catalog.Partitioning;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.Subsource;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;

/** The relations of one catalog snapshot, under the names that {@code meaning} gives them. */
record CatalogNames(
        Catalog catalog,
        Function<QualifiedName, Optional<Relation>> meaning,
        LongUnaryOperator estimatedRows,
        List<Table> others)
        implements Names {
    @Override
    public Optional<Table> find(QualifiedName name) {
        return meaning.apply(name)
                .map(this::describe)
                .or(() -> others.stream()
                        .filter(table -> table.name().equals(name))
                        .findAny());
    }

    @Override
    public List<QualifiedName> all() {
        return Stream.concat(
                        catalog.live().all(Relation.class).stream().map(Relation::name),
                        others.stream().map(Table::name))
                .toList();
    }

    private Table describe(Relation relation) {
        Subsource subsource = relation instanceof Subsource it ? it : null;
        return new Table(
                relation.id(),
                relation.name(),
                relation.columns(),
                subsource == null ? relation.key() : subsource.lookupKey(),
                subsource != null && subsource.keyIsPrimary(),
                catalog.dependents(Index.class, relation.id()).stream()
                        .map(Index::key)
                        .toList(),
                estimatedRows.applyAsLong(relation.id()),
                relation.hidden(),
                subsource == null ? Partitioning.NONE : subsource.partitioning());
    }
}
