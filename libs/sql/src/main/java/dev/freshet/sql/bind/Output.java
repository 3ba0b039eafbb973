package dev.freshet.sql.bind;

import dev.freshet.columns.sort.SortKey;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.dataflow.expression.Typing;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A query's rows.
 *
 * @param plan has the fields, and after them any columns that only the order needs. It does not sort.
 * @param positions where in the text each field was asked for
 * @param order in which PostgreSQL would give the rows, as far as a user can rely on it
 * @param literals the fields that are a bare string or NULL, and so text unless a set operation wants another type
 * @param whenNamed for the fields that {@code *} took from an alias, their {@link Scope.Entry#whenNamed}
 */
record Output(
        Plan plan,
        List<Field> fields,
        List<Integer> positions,
        List<SortKey> order,
        Map<Integer, Term.Untyped> literals,
        Map<Integer, Runnable> whenNamed) {
    Output(Plan plan, List<Field> fields, List<Integer> positions) {
        this(plan, fields, positions, List.of(), Map.of(), Map.of());
    }

    Output withPlan(Plan other) {
        return new Output(other, fields, positions, order, literals, whenNamed);
    }

    List<Expression> columns() {
        return Projection.columns(Field.types(fields));
    }

    /** The fields alone. */
    Plan shown() {
        return new Plan.Project(plan, columns());
    }

    /** The fields alone, as values of types that they convert to. */
    Plan convertedTo(List<Type> types) {
        List<Expression> values = new ArrayList<>(columns());
        for (int index = 0; index < values.size(); index++) {
            Term.Untyped literal = literals.get(index);
            values.set(
                    index,
                    Typing.cast(
                            literal == null ? Operand.of(values.get(index)) : TermBinder.untyped(literal),
                            types.get(index)));
        }
        return new Plan.Project(plan, values);
    }

    /** The rows as an item of FROM, with no name yet. */
    Rows rows() {
        List<Expression> columns = Projection.columns(plan.types());
        List<Sorted> keys = order.stream()
                .map(key -> new Sorted(columns.get(key.column()), key.descending(), key.nullsFirst()))
                .toList();
        List<Scope.Entry> entries = IntStream.range(0, fields.size())
                .mapToObj(index -> new Scope.Entry(
                        fields.get(index).name(),
                        new Expression.ColumnRef(index, fields.get(index).type()),
                        false,
                        whenNamed.get(index)))
                .toList();
        return new Rows(plan, new Scope(List.of(), entries), keys, !keys.isEmpty());
    }
}
