package dev.freshet.dataflow.plan;

import dev.freshet.columns.sort.SortKey;
import dev.freshet.columns.type.Type;
import java.io.Serializable;
import java.util.List;
import java.util.function.IntUnaryOperator;

/**
 * An aggregate of input columns.
 *
 * @param arguments none for {@code count(*)}
 * @param filter a boolean column that must be true for a row to count, or {@link #NO_FILTER}
 * @param order in which it takes the rows, if that matters to it; ties are broken by the arguments' exact order
 */
public record Aggregate(
        AggregateFunction function, List<Integer> arguments, boolean distinct, int filter, List<SortKey> order)
        implements Serializable {
    public static final int NO_FILTER = -1;

    /** {@code count(*)}. */
    public static final Aggregate COUNT_ROWS =
            new Aggregate(AggregateFunction.COUNT, List.of(), false, NO_FILTER, List.of());

    public Aggregate {
        arguments = List.copyOf(arguments);
        order = List.copyOf(order);
    }

    public Aggregate(AggregateFunction function, int column) {
        this(function, List.of(column), false, NO_FILTER, List.of());
    }

    /** The first argument, or -1 if there is none. */
    public int column() {
        return arguments.isEmpty() ? -1 : arguments.get(0);
    }

    public Type resultType(List<Type> inputTypes) {
        return function.resultType(arguments.stream().map(inputTypes::get).toList());
    }

    /** The same aggregate of columns that have moved. It asks for the new place of every column that it reads. */
    public Aggregate remap(IntUnaryOperator newIndex) {
        return new Aggregate(
                function,
                arguments.stream().map(newIndex::applyAsInt).toList(),
                distinct,
                filter == NO_FILTER ? NO_FILTER : newIndex.applyAsInt(filter),
                order.stream().map(key -> key.remap(newIndex)).toList());
    }
}
