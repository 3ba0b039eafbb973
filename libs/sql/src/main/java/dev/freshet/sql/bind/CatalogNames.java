package dev.freshet.sql.bind;

import dev.freshet.columns.type.Field;
import dev.freshet.dataflow.expression.Constants;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.model.catalog.Alias;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Expansion;
import dev.freshet.model.catalog.Index;
import dev.freshet.model.catalog.Partitioning;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.catalog.View;
import dev.freshet.model.command.SqlText;
import dev.freshet.sql.parse.RowTerms;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The relations and aliases of one catalog snapshot, under the names that {@code meaning} gives them. */
record CatalogNames(
        Catalog catalog,
        Function<QualifiedName, Optional<View.Binding>> meaning,
        LongUnaryOperator estimatedRows,
        List<Table> others)
        implements Names {
    @Override
    public Optional<Table> find(QualifiedName name) {
        return meaning.apply(name)
                .map(binding -> describe(catalog, binding, estimatedRows))
                .or(() -> others.stream()
                        .filter(table -> table.name().equals(name))
                        .findAny());
    }

    @Override
    public Optional<View.Binding> binding(QualifiedName name) {
        return meaning.apply(name).or(() -> Names.super.binding(name));
    }

    @Override
    public List<Expression> guarantees(Table table) {
        return catalog.find(Subsource.class, table.id())
                .map(CatalogNames::guarantees)
                .orElse(List.of());
    }

    @Override
    public List<QualifiedName> all() {
        Catalog live = catalog.live();
        return Stream.of(
                        live.all(Relation.class).stream().map(Relation::name),
                        live.all(Alias.class).stream().map(Alias::name),
                        others.stream().map(Table::name))
                .flatMap(names -> names)
                .toList();
    }

    static Table describe(Catalog catalog, View.Binding binding, LongUnaryOperator estimatedRows) {
        Expansion expansion = binding.expansion();
        if (expansion != null) {
            return Table.ofAlias(binding.name(), expansion);
        }
        Relation relation = catalog.get(Relation.class, binding.relations().get(0));
        Subsource subsource = relation instanceof Subsource it ? it : null;
        return new Table(
                relation.id(),
                binding.name(),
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

    /** The parts of its WHERE that read only what it also shows unchanged. */
    private static List<Expression> guarantees(Subsource subsource) {
        String filter = subsource.selection().filter();
        if (filter == null || subsource.plugin() != null) {
            return List.of();
        }
        List<Field> operands = subsource.selection().operands();
        IntUnaryOperator shownAt = operand -> IntStream.range(
                        0, subsource.columns().size())
                .filter(column -> subsource
                                .shownColumn(column)
                                .equals(Optional.of(subsource.operandColumns().get(operand)))
                        && subsource
                                .columns()
                                .get(column)
                                .type()
                                .equals(operands.get(operand).type()))
                .findFirst()
                .orElse(-1);
        Expression condition = new RowBinder("", operands)
                .condition(RowTerms.parse(SqlText.of(filter)).term());
        return Expressions.conjuncts(Constants.fold(condition)).stream()
                .filter(part -> Expressions.columns(part).stream().map(shownAt).allMatch(column -> column >= 0))
                .map(part -> Expressions.remapColumns(part, shownAt))
                .toList();
    }
}
