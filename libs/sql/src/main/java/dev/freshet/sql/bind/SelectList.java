package dev.freshet.sql.bind;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.type.Field;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.sql.syntax.Select;
import dev.freshet.sql.syntax.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** A query's outputs: those that it shows, then any that only ORDER BY needs. */
final class SelectList {
    /** PostgreSQL's own limit. */
    private static final int MAX_COLUMNS = 1_664;

    private final TermBinder terms;
    private final List<String> names = new ArrayList<>();
    private final List<Integer> positions = new ArrayList<>();
    private final List<Expression> expressions = new ArrayList<>();

    private final Map<Integer, Term.Untyped> literals = new HashMap<>();
    private final Map<Integer, Runnable> whenNamed = new HashMap<>();

    SelectList(List<Select.Item> items, TermBinder terms) {
        this.terms = terms;
        for (Select.Item item : items) {
            int position = item.term().position();
            if (item.term() instanceof Term.Star star) {
                for (Scope.Entry entry : new NameLookup(terms).columnsOf(star)) {
                    if (entry.whenNamed() != null) {
                        whenNamed.put(names.size(), entry.whenNamed());
                    }
                    names.add(entry.name());
                    add(entry.value(), position);
                }
            } else {
                if (item.term() instanceof Term.Untyped literal) {
                    literals.put(names.size(), literal);
                }
                add(terms.value(item.term()), position);
                names.add(item.alias() != null ? item.alias() : new OutputNames(terms.context()).of(item.term()));
            }
        }
    }

    Map<Integer, Term.Untyped> literals() {
        return Map.copyOf(literals);
    }

    Map<Integer, Runnable> whenNamed() {
        return Map.copyOf(whenNamed);
    }

    static void checkWidth(int columns, int position) {
        if (columns > MAX_COLUMNS) {
            throw Problems.at(position, ErrorCode.TOO_LARGE, "a query may have at most " + MAX_COLUMNS + " columns");
        }
    }

    /** The columns that the query shows. */
    List<Field> fields() {
        return IntStream.range(0, names.size())
                .mapToObj(index ->
                        new Field(names.get(index), expressions.get(index).type()))
                .toList();
    }

    List<Integer> positions() {
        return List.copyOf(positions);
    }

    List<Expression> expressions() {
        return List.copyOf(expressions);
    }

    /** The output that a term means by its number or, if {@code byName}, by a bare name. */
    OptionalInt referredToBy(Term term, boolean byName, String clause) {
        if (term instanceof Term.Numeral number && number.digits().matches("-?[0-9]{1,9}")) {
            int ordinal = Integer.parseInt(number.digits());
            if (ordinal < 1 || ordinal > names.size()) {
                throw Problems.invalid(term.position(), clause + " position " + ordinal + " is not in select list");
            }
            return OptionalInt.of(ordinal - 1);
        }
        if (term instanceof Term.Numeral || term instanceof Term.Untyped || term instanceof Term.Truth) {
            throw Problems.invalid(term.position(), "non-integer constant in " + clause);
        }
        if (!(byName
                && term instanceof Term.ColumnName column
                && column.qualifier().isEmpty())) {
            return OptionalInt.empty();
        }
        int first = names.indexOf(column.name());
        for (int other = first + 1; other < names.size(); other++) {
            if (names.get(other).equals(column.name())
                    && !expressions.get(other).equals(expressions.get(first))) {
                throw Problems.at(
                        term.position(), ErrorCode.AMBIGUOUS_NAME, clause + " \"" + column.name() + "\" is ambiguous");
            }
        }
        if (first < 0) {
            return OptionalInt.empty();
        }
        whenNamed.getOrDefault(first, () -> {}).run();
        return OptionalInt.of(first);
    }

    /** The output by which ORDER BY or DISTINCT ON compares rows. It is added if the query does not show it. */
    int sortColumn(Term term, String clause) {
        int column = referredToBy(term, true, clause).orElseGet(() -> {
            Expression value = terms.value(term);
            if (!expressions.contains(value)) {
                add(value, term.position());
            }
            return expressions.indexOf(value);
        });
        Problems.requireOrdered(expressions.get(column).type(), clause, term.position());
        return column;
    }

    private void add(Expression expression, int position) {
        expressions.add(expression);
        positions.add(position);
        checkWidth(expressions.size(), position);
    }
}
