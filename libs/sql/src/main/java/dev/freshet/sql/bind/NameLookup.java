package dev.freshet.sql.bind;

import dev.freshet.dataflow.expression.Expression;
import dev.freshet.sql.syntax.Term;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Finds what a name means: in the FROM clause of a term's own query, or else in the nearest query around it. */
record NameLookup(TermBinder terms) {
    Expression column(Term.ColumnName column) {
        Optional<TermBinder> owner = nearest(scope -> scope.knows(column));
        if (owner.isPresent()) {
            return read(owner.get(), owner.get().scope().resolve(column), Scope.spelling(column), column.position());
        }
        Optional<TermBinder> rowOwner = column.qualifier().isEmpty()
                ? nearest(scope -> scope.hasRange(List.of(column.name())))
                : Optional.empty();
        if (rowOwner.isEmpty()) {
            // This fails, and suggests a name.
            return nearest(scope -> !scope.columns().isEmpty())
                    .orElse(terms)
                    .scope()
                    .resolve(column);
        }
        Scope.Range range = range(List.of(column.name()), column.position());
        if (range.shape() != Scope.Shape.SCALAR) {
            throw Scope.wholeRow(column.position());
        }
        return range.columns().get(0).value();
    }

    List<Scope.Entry> columnsOf(Term.Star star) {
        return star.qualifier().isEmpty()
                ? read(terms, Scope.visible(terms.scope().columns()), star.position())
                : range(star.qualifier(), star.position()).columns();
    }

    /** The item of FROM whose whole row a term stands for, if it does. */
    Optional<Scope.Range> wholeRow(Term term) {
        if (term instanceof Term.Star star) {
            return Optional.of(range(star.qualifier(), star.position()));
        }
        if (!(term instanceof Term.ColumnName column)
                || !column.qualifier().isEmpty()
                || nearest(scope -> scope.knows(column)).isPresent()) {
            return Optional.empty();
        }
        List<String> name = List.of(column.name());
        return nearest(scope -> scope.hasRange(name))
                .map(owner -> range(name, term.position()))
                .filter(range -> range.shape() != Scope.Shape.SCALAR);
    }

    private Scope.Range range(List<String> name, int position) {
        TermBinder owner = nearest(scope -> scope.hasRange(name)).orElse(terms);
        Scope.Range range = owner.scope().range(name, position);
        return range.withColumns(read(owner, Scope.visible(range.columns()), position));
    }

    private Optional<TermBinder> nearest(Predicate<Scope> test) {
        TermBinder level = terms;
        while (level != null && !test.test(level.scope())) {
            level = level.environment().outer();
        }
        return Optional.ofNullable(level);
    }

    private List<Scope.Entry> read(TermBinder owner, List<Scope.Entry> entries, int position) {
        terms.context().countColumns(entries.size(), position);
        return entries.stream()
                .map(entry -> entry.withValue(read(owner, entry.value(), entry.name(), position)))
                .toList();
    }

    private Expression read(TermBinder owner, Expression value, String name, int position) {
        Deferred deferred = owner.clause().deferred();
        Expression mentioned = deferred == null ? value : deferred.mention(value, name, owner != terms, position);
        return terms.environment()
                .closure()
                .capture(mentioned, owner.environment().closure());
    }
}
