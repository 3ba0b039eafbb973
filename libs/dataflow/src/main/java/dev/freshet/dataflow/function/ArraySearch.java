package dev.freshet.dataflow.function;

import static dev.freshet.dataflow.function.Slot.Polymorphic.ANY_ARRAY;
import static dev.freshet.dataflow.function.Slot.Polymorphic.ANY_COMPATIBLE;
import static dev.freshet.dataflow.function.Slot.Polymorphic.ANY_COMPATIBLE_ARRAY;
import static dev.freshet.dataflow.function.Slots.BOOLEAN;
import static dev.freshet.dataflow.function.Slots.INTEGER;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.order.ValueOrder;
import dev.freshet.columns.type.Layout;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.ArrayValue;
import dev.freshet.columns.value.ArrayValue.Dimension;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.LongColumn;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Finds, removes and replaces elements by value. */
final class ArraySearch {
    private ArraySearch() {}

    static void define(Library library) {
        List<Slot> two = List.of(ANY_ARRAY, ANY_ARRAY);
        library.define("@>", "Whether the first array has each element of the second.")
                .boundForm(two, BOOLEAN, types -> sharing(types, true));
        library.define("<@", "Whether the second array has each element of the first.")
                .boundForm(two, BOOLEAN, types -> Kernels.swapped(sharing(types, true)));
        library.define("&&", "Whether two arrays have an element in common.")
                .boundForm(two, BOOLEAN, types -> sharing(types, false));
        List<Slot> search = List.of(ANY_COMPATIBLE_ARRAY, ANY_COMPATIBLE);
        library.define("array_position", "The first subscript of a value, from the third argument on if there is one.")
                .boundForm(search, INTEGER, ArraySearch::position)
                .boundForm(List.of(ANY_COMPATIBLE_ARRAY, ANY_COMPATIBLE, INTEGER), INTEGER, ArraySearch::position);
        library.define("array_positions", "Every subscript of a value.")
                .boundForm(search, Slots.INTEGERS, ArraySearch::positions);
        library.define("array_remove", "An array without the elements that equal a value.")
                .boundForm(search, ANY_COMPATIBLE_ARRAY, ArraySearch::remove);
        library.define(
                        "array_replace",
                        "An array with the third argument in place of each element that equals the second.")
                .boundForm(
                        List.of(ANY_COMPATIBLE_ARRAY, ANY_COMPATIBLE, ANY_COMPATIBLE),
                        ANY_COMPATIBLE_ARRAY,
                        ArraySearch::replace);
    }

    private static Kernel sharing(List<Type> types, boolean all) {
        ValueOrder order = order(types);
        Remembered<ArrayValue> others = ArrayKernels.reader(types.get(0), 1);
        Remembered<ArrayValue> arrays = ArrayKernels.reader(types.get(0), 0);
        return Kernels.toBoolean(row -> {
            Column wanted = others.at(row).elements();
            Column elements = arrays.at(row).elements();
            for (int index = 0; index < wanted.size(); index++) {
                boolean found = false;
                for (int element = 0; !found && !wanted.isNull(index) && element < elements.size(); element++) {
                    found = !elements.isNull(element) && order.compare(elements, element, wanted, index) == 0;
                }
                if (found != all) {
                    return found;
                }
            }
            return all;
        });
    }

    private static Kernel position(List<Type> types) {
        ValueOrder order = order(types);
        return ArrayKernels.lenient(types.get(0), Layout.LONG, (array, row, out) -> {
            LongStream subscripts = subscripts(order, array, row);
            // PostgreSQL does not look at the start if there is nothing to search, or no NULL to find.
            if (row.argumentCount() > 2
                    && IntStream.range(0, array.elements().size())
                            .anyMatch(
                                    index -> !row.isNull(1) || array.elements().isNull(index))) {
                if (row.isNull(2)) {
                    throw Errors.invalid("initial position must not be null");
                }
                subscripts = subscripts.filter(subscript -> subscript >= row.getLong(2));
            }
            subscripts.findFirst().ifPresentOrElse(((LongColumn.Builder) out)::appendLong, out::appendNull);
        });
    }

    private static Kernel positions(List<Type> types) {
        ValueOrder order = order(types);
        return ArrayKernels.lenient(
                types.get(0),
                Layout.BYTES,
                ArrayKernels.giving(
                        Slots.INTEGERS.type(),
                        (array, row) -> ArrayValue.of(
                                LongColumn.of(subscripts(order, array, row).toArray()))));
    }

    private static Kernel remove(List<Type> types) {
        ValueOrder order = order(types);
        return ArrayKernels.lenient(types.get(0), Layout.BYTES, ArrayKernels.giving(types.get(0), (array, row) -> {
            int first = firstSubscript(array, "removing elements from");
            int[] kept = IntStream.range(0, array.elements().size())
                    .filter(index -> !matches(order, array, index, row))
                    .toArray();
            return ArrayKernels.select(array, List.of(new Dimension(first, kept.length)), kept);
        }));
    }

    private static Kernel replace(List<Type> types) {
        ValueOrder order = order(types);
        return ArrayKernels.lenient(types.get(0), Layout.BYTES, ArrayKernels.giving(types.get(0), (array, row) -> {
            if (row.column(2) instanceof BytesColumn replacement) {
                Sizes.checkValue(replacement.length(row.index(2))
                        * IntStream.range(0, array.elements().size())
                                .filter(index -> matches(order, array, index, row))
                                .count());
            }
            ColumnBuilder elements =
                    array.elements().newBuilder(array.elements().size());
            for (int index = 0; index < array.elements().size(); index++) {
                if (matches(order, array, index, row)) {
                    row.appendTo(2, elements);
                } else {
                    elements.append(array.elements(), index);
                }
            }
            return new ArrayValue(array.dimensions(), elements.build());
        }));
    }

    private static LongStream subscripts(ValueOrder order, ArrayValue array, Row row) {
        long first = firstSubscript(array, "searching for elements in");
        return IntStream.range(0, array.elements().size())
                .filter(index -> matches(order, array, index, row))
                .mapToLong(index -> first + index);
    }

    /** Whether an element is not distinct from the second argument. */
    private static boolean matches(ValueOrder order, ArrayValue array, int index, Row row) {
        boolean absent = array.elements().isNull(index);
        return (absent || row.isNull(1))
                ? absent == row.isNull(1)
                : order.compare(array.elements(), index, row.column(1), row.index(1)) == 0;
    }

    private static int firstSubscript(ArrayValue array, String doing) {
        if (array.dimensions().size() > 1) {
            throw Errors.invalid(doing + " multidimensional arrays is not supported");
        }
        return array.dimensions().isEmpty() ? 1 : array.dimensions().get(0).lowerBound();
    }

    private static ValueOrder order(List<Type> types) {
        Type element = types.get(0).elementType().unconstrained();
        if (!Types.isOrdered(element)) {
            throw new FreshetException(
                    ErrorCode.TYPE_MISMATCH, "could not identify an equality operator for type " + Types.name(element));
        }
        return ValueOrder.of(element);
    }
}
