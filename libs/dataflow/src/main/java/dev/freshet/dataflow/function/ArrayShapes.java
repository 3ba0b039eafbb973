package dev.freshet.dataflow.function;

import static dev.freshet.dataflow.function.Slot.Polymorphic.ANY_ARRAY;
import static dev.freshet.dataflow.function.Slot.Polymorphic.ANY_ELEMENT;
import static dev.freshet.dataflow.function.Slots.INTEGER;
import static dev.freshet.dataflow.function.Slots.TEXT;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.text.ArrayForm;
import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Layout;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.ArrayValue;
import dev.freshet.columns.value.ArrayValue.Dimension;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.LongColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The dimensions of arrays, and parts of them by position. */
final class ArrayShapes {
    static final int MAX_DIMENSIONS = 6;

    private ArrayShapes() {}

    static void define(Library library) {
        defineBound(library.define("array_length", "The length of one dimension."), Dimension::length);
        defineBound(library.define("array_lower", "The first subscript of one dimension."), Dimension::lowerBound);
        defineBound(library.define("array_upper", "The last subscript of one dimension."), Dimension::upperBound);
        library.define("cardinality", "The number of elements.")
                .boundForm(
                        List.of(ANY_ARRAY),
                        INTEGER,
                        types -> ArrayKernels.strict(
                                types.get(0),
                                Layout.LONG,
                                (array, row, out) -> ((LongColumn.Builder) out)
                                        .appendLong(array.elements().size())));
        library.define("array_ndims", "The number of dimensions.")
                .boundForm(
                        List.of(ANY_ARRAY),
                        INTEGER,
                        types -> ArrayKernels.strict(types.get(0), Layout.LONG, (array, row, out) -> {
                            if (array.dimensions().isEmpty()) {
                                out.appendNull();
                            } else {
                                ((LongColumn.Builder) out)
                                        .appendLong(array.dimensions().size());
                            }
                        }));
        library.define("array_dims", "The bounds of the dimensions, such as [1:3].")
                .boundForm(
                        List.of(ANY_ARRAY),
                        TEXT,
                        types -> ArrayKernels.strict(
                                types.get(0),
                                Layout.BYTES,
                                (array, row, out) -> ((BytesColumn.Builder) out)
                                        .appendString(
                                                array.dimensions().isEmpty()
                                                        ? null
                                                        : array.dimensions().stream()
                                                                .map(each -> "[" + each.lowerBound() + ":"
                                                                        + each.upperBound() + "]")
                                                                .collect(Collectors.joining()))));
        library.define("array_get", "An element: array[subscript].")
                .variadicForm(
                        List.of(ANY_ARRAY, INTEGER),
                        ANY_ELEMENT,
                        types -> ArrayKernels.strict(
                                types.get(0), types.get(0).elementType().layout(), ArrayShapes::appendElement));
        library.define("array_slice", "A part of an array: array[first:last].")
                .variadicForm(List.of(ANY_ARRAY, INTEGER, INTEGER), ANY_ARRAY, types -> {
                    if (types.size() % 2 == 0) {
                        throw new FreshetException(
                                ErrorCode.TYPE_MISMATCH, "a slice needs two bounds for each dimension");
                    }
                    return changing(
                            types,
                            (array, row) -> slice(
                                    array,
                                    IntStream.range(1, row.argumentCount())
                                            .mapToLong(row::getLong)
                                            .toArray()));
                });
        library.define("trim_array", "An array without its last so many elements.")
                .boundForm(List.of(ANY_ARRAY, INTEGER), ANY_ARRAY, types -> changing(types, ArrayShapes::trim));
        library.define("array_reverse", "An array with its first dimension reversed.")
                .boundForm(List.of(ANY_ARRAY), ANY_ARRAY, types -> changing(types, (array, row) -> reverse(array)));
        library.define(
                        "array_fill",
                        "An array of copies of a value, given the lengths and perhaps the first subscripts.")
                .boundForm(List.of(ANY_ELEMENT, Slots.INTEGERS), ANY_ARRAY, ArrayShapes::fill)
                .boundForm(List.of(ANY_ELEMENT, Slots.INTEGERS, Slots.INTEGERS), ANY_ARRAY, ArrayShapes::fill);
    }

    private static Kernel changing(List<Type> types, ArrayKernels.Change change) {
        return ArrayKernels.strict(types.get(0), Layout.BYTES, ArrayKernels.giving(types.get(0), change));
    }

    private static void defineBound(Library.Forms forms, ToIntFunction<Dimension> bound) {
        forms.boundForm(
                List.of(ANY_ARRAY, INTEGER),
                INTEGER,
                types -> ArrayKernels.strict(types.get(0), Layout.LONG, (array, row, out) -> {
                    if (row.getLong(1) < 1
                            || row.getLong(1) > array.dimensions().size()) {
                        out.appendNull();
                    } else {
                        ((LongColumn.Builder) out)
                                .appendLong(bound.applyAsInt(array.dimensions().get((int) row.getLong(1) - 1)));
                    }
                }));
    }

    private static void appendElement(ArrayValue array, Row row, ColumnBuilder out) {
        boolean inside = array.dimensions().size() == row.argumentCount() - 1;
        long position = 0;
        for (int depth = 0; inside && depth < array.dimensions().size(); depth++) {
            Dimension dimension = array.dimensions().get(depth);
            long offset = row.getLong(depth + 1) - dimension.lowerBound();
            inside = offset >= 0 && offset < dimension.length();
            position = position * dimension.length() + offset;
        }
        if (inside) {
            out.append(array.elements(), (int) position);
        } else {
            out.appendNull();
        }
    }

    /** {@code bounds} has a first and a last subscript for each leading dimension. */
    private static ArrayValue slice(ArrayValue array, long... bounds) {
        List<Dimension> dimensions = new ArrayList<>();
        int[] positions = new int[bounds.length / 2 > array.dimensions().size() ? 0 : 1];
        for (Dimension dimension : array.dimensions()) {
            int pair = 2 * dimensions.size();
            long first = pair < bounds.length ? Math.max(bounds[pair], dimension.lowerBound()) : dimension.lowerBound();
            long last =
                    pair < bounds.length ? Math.min(bounds[pair + 1], dimension.upperBound()) : dimension.upperBound();
            int length = (int) Math.max(0, last - first + 1);
            int skipped = (int) (first - dimension.lowerBound());
            int[] outer = positions;
            positions = IntStream.range(0, outer.length * length)
                    .map(index -> outer[index / length] * dimension.length() + skipped + index % length)
                    .toArray();
            dimensions.add(new Dimension(1, length));
        }
        return ArrayKernels.select(array, dimensions, positions);
    }

    private static ArrayValue trim(ArrayValue array, Row row) {
        Dimension first = array.dimensions().isEmpty()
                ? new Dimension(1, 0)
                : array.dimensions().get(0);
        if (row.getLong(1) < 0 || row.getLong(1) > first.length()) {
            throw Errors.invalid("number of elements to trim must be between 0 and " + first.length());
        }
        return slice(array, first.lowerBound(), first.upperBound() - row.getLong(1));
    }

    private static ArrayValue reverse(ArrayValue array) {
        int count = array.elements().size();
        int stride = count == 0 ? 1 : count / array.dimensions().get(0).length();
        return ArrayKernels.select(
                array,
                array.dimensions(),
                IntStream.range(0, count)
                        .map(index -> count - (index / stride + 1) * stride + index % stride)
                        .toArray());
    }

    private static Kernel fill(List<Type> types) {
        ArrayForm form = new ArrayForm(Types.arrayOf(types.get(0).unconstrained()));
        TextForm element = TextForm.of(types.get(0));
        ArrayForm integers = new ArrayForm(Slots.INTEGERS.type());
        return Kernels.seeingNulls(Layout.BYTES, (row, out) -> {
            LongColumn lengths = bounds(integers, row, 1);
            LongColumn firsts = row.argumentCount() > 2 ? bounds(integers, row, 2) : null;
            if (lengths.size() > MAX_DIMENSIONS || (firsts != null && firsts.size() != lengths.size())) {
                throw Errors.invalid("wrong number of array subscripts");
            }
            int width = 1 + (row.isNull(0) ? "NULL" : element.format(row.column(0), row.index(0))).length();
            List<Dimension> dimensions = new ArrayList<>();
            long count = Math.min(1, lengths.size());
            for (int depth = 0; depth < lengths.size(); depth++) {
                long first = firsts == null ? 1 : firsts.get(depth);
                count *= lengths.get(depth);
                Sizes.checkValue(Math.min(count, Integer.MAX_VALUE) * width);
                if (lengths.get(depth) < 0 || first + lengths.get(depth) > Integer.MAX_VALUE) {
                    throw Errors.outOfRange("array size");
                }
                dimensions.add(new Dimension((int) first, (int) lengths.get(depth)));
            }
            form.append(
                    new ArrayValue(
                            count == 0 ? List.of() : dimensions, row.column(0).repeat(row.index(0), (int) count)),
                    (BytesColumn.Builder) out);
        });
    }

    private static LongColumn bounds(ArrayForm integers, Row row, int argument) {
        if (row.isNull(argument)) {
            throw Errors.invalid("dimension array or low bound array cannot be null");
        }
        ArrayValue array = integers.read(row.column(argument), row.index(argument));
        if (array.dimensions().size() > 1) {
            throw Errors.invalid("wrong number of array subscripts");
        }
        if (IntStream.range(0, array.elements().size()).anyMatch(array.elements()::isNull)) {
            throw Errors.invalid("dimension values cannot be null");
        }
        return (LongColumn) array.elements();
    }
}
