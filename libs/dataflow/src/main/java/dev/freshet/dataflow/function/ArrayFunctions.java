package dev.freshet.dataflow.function;

import static dev.freshet.dataflow.function.Slot.Polymorphic.ANY_COMPATIBLE;
import static dev.freshet.dataflow.function.Slot.Polymorphic.ANY_COMPATIBLE_ARRAY;

import dev.freshet.columns.text.ArrayForm;
import dev.freshet.columns.type.Layout;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.ArrayValue;
import dev.freshet.columns.value.ArrayValue.Dimension;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import java.util.ArrayList;
import java.util.List;

/** Builds and joins arrays. */
final class ArrayFunctions {
    private ArrayFunctions() {}

    static void define(Library library) {
        library.define("array", "An array of the arguments: ARRAY[1, 2].")
                .variadicForm(List.of(ANY_COMPATIBLE), ANY_COMPATIBLE_ARRAY, types -> construct(types.get(0)));
        library.define(
                        "array_stack",
                        "Arrays of one shape as an array with a dimension more: ARRAY[ARRAY[1], ARRAY[2]].")
                .variadicForm(List.of(ANY_COMPATIBLE_ARRAY), ANY_COMPATIBLE_ARRAY, types -> stack(types.get(0)));
        for (String name : List.of("||", "array_cat")) {
            library.define(name, "Joins two arrays. A NULL array counts as empty.")
                    .boundForm(
                            List.of(ANY_COMPATIBLE_ARRAY, ANY_COMPATIBLE_ARRAY),
                            ANY_COMPATIBLE_ARRAY,
                            types -> concatenate(types.get(0)));
        }
        for (String name : List.of("||", "array_append")) {
            library.define(name, "Adds an element at the end of an array.")
                    .boundForm(
                            List.of(ANY_COMPATIBLE_ARRAY, ANY_COMPATIBLE),
                            ANY_COMPATIBLE_ARRAY,
                            types -> extend(types.get(0), true));
        }
        for (String name : List.of("||", "array_prepend")) {
            library.define(name, "Adds an element at the start of an array.")
                    .boundForm(
                            List.of(ANY_COMPATIBLE, ANY_COMPATIBLE_ARRAY),
                            ANY_COMPATIBLE_ARRAY,
                            types -> Kernels.swapped(extend(types.get(1), false)));
        }
    }

    private static Kernel construct(Type element) {
        ArrayForm form = new ArrayForm(Type.arrayOf(element.unconstrained()));
        return Kernels.seeingNulls(Layout.BYTES, (row, out) -> {
            ColumnBuilder elements = ColumnBuilder.of(element.layout(), row.argumentCount());
            for (int argument = 0; argument < row.argumentCount(); argument++) {
                row.appendTo(argument, elements);
            }
            form.append(ArrayValue.of(elements.build()), (BytesColumn.Builder) out);
        });
    }

    /** A NULL array counts as empty. */
    private static Kernel stack(Type type) {
        ArrayForm form = new ArrayForm(type.unconstrained());
        return Kernels.seeingNulls(Layout.BYTES, (row, out) -> {
            ColumnBuilder elements = ColumnBuilder.of(type.elementType().layout(), row.argumentCount());
            List<Dimension> shape = List.of();
            for (int argument = 0; argument < row.argumentCount(); argument++) {
                List<Dimension> own = List.of();
                if (!row.isNull(argument)) {
                    ArrayValue array = form.read(row.column(argument), row.index(argument));
                    elements.appendRange(array.elements(), 0, array.elements().size());
                    own = array.dimensions();
                }
                if (argument > 0 && !own.equals(shape)) {
                    throw Errors.invalid(
                            "multidimensional arrays must have array expressions with matching dimensions");
                }
                shape = own;
            }
            if (shape.size() >= ArrayShapes.MAX_DIMENSIONS) {
                throw Errors.outOfRange("number of array dimensions");
            }
            List<Dimension> dimensions = new ArrayList<>(shape);
            if (!shape.isEmpty()) {
                dimensions.add(0, new Dimension(1, row.argumentCount()));
            }
            form.append(new ArrayValue(dimensions, elements.build()), (BytesColumn.Builder) out);
        });
    }

    private static Kernel extend(Type type, boolean atEnd) {
        ArrayForm form = new ArrayForm(type.unconstrained());
        return Kernels.seeingNulls(Layout.BYTES, (row, out) -> {
            Column element = row.column(1).copyRange(row.index(1), row.index(1) + 1);
            ArrayValue array =
                    row.isNull(0) ? ArrayValue.of(element.copyRange(0, 0)) : form.read(row.column(0), row.index(0));
            if (array.dimensions().size() > 1) {
                throw Errors.invalid("argument must be empty or one-dimensional array");
            }
            ArrayValue extended = array.dimensions().isEmpty()
                    ? ArrayValue.of(element)
                    : new ArrayValue(
                            lengthen(array.dimensions(), 1),
                            atEnd ? join(array.elements(), element) : join(element, array.elements()));
            form.append(extended, (BytesColumn.Builder) out);
        });
    }

    private static Kernel concatenate(Type type) {
        ArrayForm form = new ArrayForm(type.unconstrained());
        return Kernels.seeingNulls(Layout.BYTES, (row, out) -> {
            if (row.isNull(0) || row.isNull(1)) {
                row.appendTo(row.isNull(0) ? 1 : 0, out);
                return;
            }
            ArrayValue left = form.read(row.column(0), row.index(0));
            ArrayValue right = form.read(row.column(1), row.index(1));
            List<Dimension> dimensions = joinedDimensions(left.dimensions(), right.dimensions());
            form.append(new ArrayValue(dimensions, join(left.elements(), right.elements())), (BytesColumn.Builder) out);
        });
    }

    /** Arrays join along their first dimension; one with a dimension fewer becomes a slice of the other. */
    private static List<Dimension> joinedDimensions(List<Dimension> left, List<Dimension> right) {
        if (left.isEmpty() || right.isEmpty()) {
            return left.isEmpty() ? right : left;
        } else if (slice(left).equals(slice(right))) {
            return lengthen(left, right.get(0).length());
        } else if (slice(left).equals(right)) {
            return lengthen(left, 1);
        } else if (left.equals(slice(right))) {
            return lengthen(right, 1);
        }
        throw Errors.invalid("cannot concatenate incompatible arrays");
    }

    private static List<Dimension> slice(List<Dimension> dimensions) {
        return dimensions.subList(1, dimensions.size());
    }

    private static List<Dimension> lengthen(List<Dimension> dimensions, int more) {
        Dimension first = dimensions.get(0);
        if ((long) first.upperBound() + more >= Integer.MAX_VALUE) {
            throw Errors.outOfRange("array bound");
        }
        List<Dimension> lengthened = new ArrayList<>(dimensions);
        lengthened.set(0, new Dimension(first.lowerBound(), first.length() + more));
        return lengthened;
    }

    private static Column join(Column first, Column second) {
        ColumnBuilder elements = first.newBuilder(first.size() + second.size());
        elements.appendRange(first, 0, first.size());
        elements.appendRange(second, 0, second.size());
        return elements.build();
    }
}
