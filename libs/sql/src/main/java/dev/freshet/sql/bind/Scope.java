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

    /** A name for a value of the input's row. */
    record Entry(String name, Expression value) {}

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
            List<Integer> primaryKey) {}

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

    /** This scope, once {@code offset} other columns have been put before its own. */
    Scope shifted(int offset) {
        return new Scope(
                ranges.stream()
                        .map(range -> new Range(
                                range.schema, range.name, range.hidden, shift(range.columns, offset), range.primaryKey))
                        .toList(),
                shift(columns, offset));
    }

    private static List<Entry> shift(List<Entry> entries, int offset) {
        return entries.stream()
                .map(entry -> new Entry(entry.name, Expressions.remapColumns(entry.value, index -> index + offset)))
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
        List<Entry> candidates = columnsOf(column.qualifier(), column.position());
        List<Entry> matches = candidates.stream()
                .filter(entry -> entry.name.equals(column.name()))
                .toList();
        if (matches.size() == 1) {
            return matches.get(0).value;
        }
        if (matches.size() > 1) {
            throw Problems.at(
                            column.position(),
                            ErrorCode.AMBIGUOUS_NAME,
                            "column reference \"" + spelling(column) + "\" is ambiguous")
                    .withHint("Qualify it with its table, or give the columns different names.");
        }
        if (column.qualifier().isEmpty() && ranges.stream().anyMatch(range -> range.name.equals(column.name()))) {
            throw wholeRow(column.position());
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
        return Problems.at(position, ErrorCode.UNSUPPORTED, "a whole row as a value is not supported");
    }

    /** The columns under a qualifier, which may be empty. */
    List<Entry> columnsOf(List<String> qualifier, int position) {
        if (qualifier.isEmpty()) {
            return columns;
        }
        if (qualifier.size() > 2) {
            throw Problems.invalid(position, "too many dotted names: " + String.join(".", qualifier));
        }
        String name = qualifier.get(qualifier.size() - 1);
        List<Range> matches = ranges.stream()
                .filter(range -> range.name.equals(name)
                        && (qualifier.size() == 1 || qualifier.get(0).equals(range.schema)))
                .toList();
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
        return matches.get(0).columns;
    }
}
