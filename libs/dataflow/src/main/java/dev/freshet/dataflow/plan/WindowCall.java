package dev.freshet.dataflow.plan;

import dev.freshet.columns.type.Type;
import java.io.Serializable;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** A window function of input columns. */
public sealed interface WindowCall extends Serializable {
    Type resultType(List<Type> inputTypes);

    /** The same call on columns that have moved. It asks for the new place of every column that it reads. */
    WindowCall remap(IntUnaryOperator newIndex);

    /** The functions that are not aggregates. */
    enum Function {
        ROW_NUMBER,
        RANK,
        DENSE_RANK,
        PERCENT_RANK,
        CUME_DIST,
        NTILE,
        LAG,
        LEAD,
        FIRST_VALUE,
        LAST_VALUE,
        NTH_VALUE
    }

    /**
     * A function of a row's place.
     *
     * @param arguments the value and, for lag and lead, perhaps a default of the same type; none for the ranks
     * @param number the offset of lag and lead, or the n of ntile and nth_value
     */
    record Positional(Function function, List<Integer> arguments, long number, Frame frame) implements WindowCall {
        public Positional {
            arguments = List.copyOf(arguments);
        }

        @Override
        public Type resultType(List<Type> inputTypes) {
            return switch (function) {
                case ROW_NUMBER, RANK, DENSE_RANK -> Type.BIGINT;
                case PERCENT_RANK, CUME_DIST -> Type.DOUBLE;
                case NTILE -> Type.INTEGER;
                case LAG, LEAD, FIRST_VALUE, LAST_VALUE, NTH_VALUE ->
                    inputTypes.get(arguments.get(0)).unconstrained();
            };
        }

        @Override
        public WindowCall remap(IntUnaryOperator newIndex) {
            return new Positional(
                    function, arguments.stream().map(newIndex::applyAsInt).toList(), number, frame);
        }
    }

    /** An aggregate of a frame's rows in the window's order. It has no order of its own, and is not distinct. */
    record Aggregated(Aggregate aggregate, Frame frame) implements WindowCall {
        @Override
        public Type resultType(List<Type> inputTypes) {
            return aggregate.resultType(inputTypes);
        }

        @Override
        public WindowCall remap(IntUnaryOperator newIndex) {
            return new Aggregated(aggregate.remap(newIndex), frame);
        }
    }
}
