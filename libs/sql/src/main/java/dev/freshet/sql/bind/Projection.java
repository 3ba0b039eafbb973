package dev.freshet.sql.bind;

import dev.freshet.columns.sort.SortKey;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expression.ColumnRef;
import dev.freshet.dataflow.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Gathers the values that an operator needs as columns, each once. */
final class Projection {
    private final List<Expression> values;
    private final UnaryOperator<Expression> lift;

    /** {@code lift} restates a value over the input's row. */
    Projection(List<Expression> first, UnaryOperator<Expression> lift) {
        this.values = new ArrayList<>(first);
        this.lift = lift;
    }

    static List<Expression> columns(List<Type> types) {
        return IntStream.range(0, types.size())
                .<Expression>mapToObj(index -> new ColumnRef(index, types.get(index)))
                .toList();
    }

    static List<Integer> firstColumns(int count) {
        return IntStream.range(0, count).boxed().toList();
    }

    static ColumnRef lastColumn(Plan plan) {
        List<Type> types = plan.types();
        return new ColumnRef(types.size() - 1, types.get(types.size() - 1));
    }

    int add(Expression value) {
        Expression lifted = lift.apply(value);
        if (!values.contains(lifted)) {
            values.add(lifted);
        }
        return values.indexOf(lifted);
    }

    List<Integer> addAll(List<Expression> several) {
        return several.stream().map(this::add).toList();
    }

    List<SortKey> addOrder(List<Sorted> order) {
        return order.stream()
                .map(key -> new SortKey(add(key.value()), key.descending(), key.nullsFirst()))
                .toList();
    }

    Plan over(Plan input) {
        return new Plan.Project(input, values);
    }
}
