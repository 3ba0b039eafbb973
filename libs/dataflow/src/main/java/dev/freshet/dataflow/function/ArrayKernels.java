package dev.freshet.dataflow.function;

import dev.freshet.columns.text.ArrayForm;
import dev.freshet.columns.type.Layout;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.ArrayValue;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.ColumnBuilder;
import java.util.List;

/** Makes kernels of functions whose first argument is an array. */
final class ArrayKernels {
    /** Gives exactly one value, or fails before it has. */
    interface OfArray {
        void apply(ArrayValue array, Row row, ColumnBuilder out);
    }

    /** Gives an array of the first argument's type. */
    interface Change {
        ArrayValue apply(ArrayValue array, Row row);
    }

    private ArrayKernels() {}

    /** A NULL array gives NULL; the function sees other NULL arguments. */
    static Kernel lenient(Type type, Layout result, OfArray function) {
        Remembered<ArrayValue> arrays = reader(type, 0);
        return Kernels.seeingNulls(result, (row, out) -> {
            if (row.isNull(0)) {
                out.appendNull();
            } else {
                function.apply(arrays.at(row), row, out);
            }
        });
    }

    static Kernel strict(Type type, Layout result, OfArray function) {
        Remembered<ArrayValue> arrays = reader(type, 0);
        return Kernels.strict(result, (row, out) -> function.apply(arrays.at(row), row, out));
    }

    static OfArray giving(Type type, Change change) {
        ArrayForm form = new ArrayForm(type.unconstrained());
        return (array, row, out) -> form.append(change.apply(array, row), (BytesColumn.Builder) out);
    }

    static Remembered<ArrayValue> reader(Type type, int argument) {
        ArrayForm form = new ArrayForm(type.unconstrained());
        return new Remembered<>(argument, row -> form.read(row.column(argument), row.index(argument)));
    }

    /** The elements at some positions, in these dimensions unless there are none. */
    static ArrayValue select(ArrayValue array, List<ArrayValue.Dimension> dimensions, int[] positions) {
        return new ArrayValue(
                positions.length == 0 ? List.of() : dimensions, array.elements().gather(positions, positions.length));
    }
}
