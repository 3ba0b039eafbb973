package dev.freshet.sql.bind;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Field;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.sql.render.Quoting;
import dev.freshet.sql.syntax.Term;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The names that a FROM clause, or a part of one, makes visible.
 *
 * @param ranges what can qualify a column's name
 * @param columns what a bare name can mean, in the order in which {@code *} gives it
 */
record Scope(List<Range> ranges, List<Entry> columns) {
    static final Scope EMPTY = new Scope(List.of(), List.of());

    /**
     * A name for a value of the input's row. A hidden one is found only by its name.
     *
     * @param whenNamed tells an alias that the query names this column of it
     */
    record Entry(
            String name,
            Expression value,
            boolean hidden,
            @Nullable Runnable whenNamed) {
        Entry(String name, Expression value) {
            this(name, value, false, null);
        }

        Entry renamed(String other) {
            return new Entry(other, value, hidden, whenNamed);
        }

        Entry withValue(Expression other) {
            return new Entry(name, other, hidden, whenNamed);
        }

        /** The value, for a term that names it. */
        Expression mention() {
            if (whenNamed != null) {
                whenNamed.run();
            }
            return value;
        }
    }

    /**
     * One item of a FROM clause.
     *
     * @param schema absent under an alias
     * @param hidden the relation's own name, if an alias hides it
     * @param primaryKey which of the columns determine all the others; empty if that is not known
     */
    record Range(
            @Nullable String schema,
            String name,
            @Nullable String hidden,
            List<Entry> columns,
            List<Integer> primaryKey,
            Shape shape) {
        Range(String name, List<Entry> columns, Shape shape) {
            this(null, name, null, columns, List.of(), shape);
        }

        Range withColumns(List<Entry> others) {
            return new Range(schema, name, hidden, others, primaryKey, shape);
        }

        /** Whether there is a row. An outer join's padding is told by its key, or else by being all NULL. */
        Expression present() {
            if (shape != Shape.PADDED_ROW || columns.isEmpty()) {
                return Expression.TRUE;
            }
            List<Entry> witnesses = primaryKey.isEmpty() ? columns : List.of(columns.get(primaryKey.get(0)));
            return new Expression.Not(Expressions.allOf(witnesses.stream()
                    .<Expression>map(entry -> new Expression.IsNull(entry.value))
                    .toList()));
        }

        private boolean isCalled(List<String> qualifier) {
            return qualifier.equals(List.of(name)) || (schema != null && qualifier.equals(List.of(schema, name)));
        }
    }

    /** What a range's bare name stands for. */
    enum Shape {
        ROW,
        /** A row that an outer join may have filled with NULLs. */
        PADDED_ROW,
        /** The one column of a function. */
        SCALAR
    }

    static Scope of(Range range) {
        return new Scope(List.of(range), range.columns());
    }

    /** The columns of a plan's output, under these names. */
    static List<Entry> entries(List<Field> fields) {
        return IntStream.range(0, fields.size())
                .mapToObj(index -> new Entry(
                        fields.get(index).name(),
                        new Expression.ColumnRef(index, fields.get(index).type())))
                .toList();
    }

    /** Those that {@code *} gives. */
    static List<Entry> visible(List<Entry> entries) {
        return entries.stream().filter(entry -> !entry.hidden).toList();
    }

    /** This scope, once {@code offset} other columns have been put before its own. */
    Scope shifted(int offset) {
        return new Scope(
                ranges.stream()
                        .map(range -> range.withColumns(shift(range.columns, offset)))
                        .toList(),
                shift(columns, offset));
    }

    /** This scope, on the side of an outer join that may have no row. */
    Scope padded() {
        return new Scope(
                ranges.stream()
                        .map(range -> range.shape != Shape.ROW
                                ? range
                                : new Range(
                                        range.schema,
                                        range.name,
                                        range.hidden,
                                        range.columns,
                                        range.primaryKey,
                                        Shape.PADDED_ROW))
                        .toList(),
                columns);
    }

    boolean hasRange(List<String> qualifier) {
        return ranges.stream().anyMatch(range -> range.isCalled(qualifier));
    }

    /** Whether the name is this scope's to resolve or to refuse. */
    boolean knows(Term.ColumnName column) {
        return column.qualifier().isEmpty() ? !named(column.name()).isEmpty() : hasRange(column.qualifier());
    }

    private static List<Entry> shift(List<Entry> entries, int offset) {
        return entries.stream()
                .map(entry -> entry.withValue(Expressions.remapColumns(entry.value, index -> index + offset)))
                .toList();
    }

    /** The ranges of both sides of a join, with the join's own columns. */
    Scope join(Scope right, List<Entry> joinedColumns, int position) {
        for (Range one : ranges) {
            for (Range other : right.ranges) {
                boolean schemasDiffer = one.schema != null && other.schema != null && !one.schema.equals(other.schema);
                if (one.name.equals(other.name) && !schemasDiffer) {
                    throw Problems.at(
                                    position,
                                    ErrorCode.AMBIGUOUS_NAME,
                                    "table name \"" + one.name + "\" specified more than once")
                            .withHint("Give one of them an alias.");
                }
            }
        }
        return new Scope(Stream.concat(ranges.stream(), right.ranges.stream()).toList(), joinedColumns);
    }

    List<Entry> named(String name) {
        return columns.stream().filter(entry -> entry.name.equals(name)).toList();
    }

    Expression resolve(Term.ColumnName column) {
        List<Entry> candidates =
                column.qualifier().isEmpty() ? columns : range(column.qualifier(), column.position()).columns;
        List<Entry> matches = candidates.stream()
                .filter(entry -> entry.name.equals(column.name()))
                .toList();
        if (matches.size() == 1) {
            return matches.get(0).mention();
        }
        if (matches.size() > 1) {
            throw Problems.at(
                            column.position(),
                            ErrorCode.AMBIGUOUS_NAME,
                            "column reference \"" + spelling(column) + "\" is ambiguous")
                    .withHint("Qualify it with its table, or give the columns different names.");
        }
        FreshetException unknown = Problems.at(
                column.position(), ErrorCode.UNKNOWN_NAME, "column \"" + spelling(column) + "\" does not exist");
        throw Suggestions.suggest(
                unknown, column.name(), candidates, Entry::name, entry -> Quoting.identifier(entry.name));
    }

    static String spelling(Term.ColumnName column) {
        return column.qualifier().isEmpty()
                ? column.name()
                : String.join(".", column.qualifier()) + "." + column.name();
    }

    static FreshetException wholeRow(int position) {
        return Problems.unsupported(position, "a whole row as a value")
                .withHint("Rows can be compared, counted, and turned into JSON with to_jsonb or row_to_json.");
    }

    Range range(List<String> qualifier, int position) {
        if (qualifier.size() > 2) {
            throw Problems.invalid(position, "too many dotted names: " + String.join(".", qualifier));
        }
        String name = qualifier.get(qualifier.size() - 1);
        List<Range> matches =
                ranges.stream().filter(range -> range.isCalled(qualifier)).toList();
        if (matches.size() > 1) {
            throw Problems.at(position, ErrorCode.AMBIGUOUS_NAME, "table reference \"" + name + "\" is ambiguous");
        }
        if (matches.isEmpty()) {
            FreshetException missing = Problems.at(
                    position,
                    ErrorCode.UNKNOWN_NAME,
                    "missing FROM-clause entry for table \"" + String.join(".", qualifier) + "\"");
            throw Suggestions.suggest(
                    missing,
                    name,
                    ranges,
                    range -> name.equals(range.hidden) ? name : range.name,
                    range -> Quoting.identifier(range.name));
        }
        return matches.get(0);
    }
}
