package dev.freshet.dataflow.function;

import static dev.freshet.dataflow.function.Slot.Polymorphic.ANY_ARRAY;
import static dev.freshet.dataflow.function.Slots.TEXT;

import dev.freshet.columns.text.ArrayForm;
import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Layout;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.ArrayValue;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** Joins elements into text, and splits text at a delimiter. */
final class ArrayTexts {
    private ArrayTexts() {}

    static void define(Library library) {
        library.define(
                        "array_to_string",
                        "The elements between delimiters. NULLs are left out, or shown as the third argument.")
                .boundForm(List.of(ANY_ARRAY, TEXT), TEXT, ArrayTexts::join)
                .boundForm(List.of(ANY_ARRAY, TEXT, TEXT), TEXT, ArrayTexts::join);
        ArrayForm form = new ArrayForm(Slots.TEXTS.type());
        Kernel split = Kernels.seeingNulls(Layout.BYTES, (row, out) -> {
            if (row.isNull(0)) {
                out.appendNull();
            } else {
                form.append(ArrayValue.of(split(row)), (BytesColumn.Builder) out);
            }
        });
        library.define(
                        "string_to_array",
                        "The pieces between delimiters. Those that equal the third argument are NULL.")
                .form(List.of(TEXT, TEXT), Slots.TEXTS, split)
                .form(List.of(TEXT, TEXT, TEXT), Slots.TEXTS, split);
    }

    static List<TableFunction> forms() {
        String name = "string_to_table";
        return Stream.of(2, 3)
                .map(count -> new TableFunction(
                        new Signature(name, Collections.nCopies(count, TEXT), false),
                        List.of(new TableFunction.Output(name, TEXT)),
                        "As string_to_array, with a row for each piece.",
                        false,
                        types -> row -> row.isNull(0) ? Cursors.empty() : Cursors.over(split(row))))
                .toList();
    }

    private static Kernel join(List<Type> types) {
        TextForm form = TextForm.of(types.get(0).elementType());
        return ArrayKernels.lenient(types.get(0), Layout.BYTES, (array, row, result) -> {
            BytesColumn.Builder out = (BytesColumn.Builder) result;
            if (row.isNull(1)) {
                out.appendNull();
                return;
            }
            long between = (long) row.end(1) - row.start(1);
            boolean showsNulls = row.argumentCount() > 2 && !row.isNull(2);
            Sizes.checkValue(array.elements().size() * (between + (showsNulls ? row.end(2) - row.start(2) : 0)));
            boolean first = true;
            for (int index = 0; index < array.elements().size(); index++) {
                boolean absent = array.elements().isNull(index);
                if (absent && !showsNulls) {
                    continue;
                }
                if (!first) {
                    out.write(row.bytes(1), row.start(1), row.end(1));
                }
                first = false;
                if (absent) {
                    out.write(row.bytes(2), row.start(2), row.end(2));
                } else {
                    form.write(array.elements(), index, out);
                }
            }
            out.endValue();
        });
    }

    /** A NULL delimiter splits between all characters, and an empty one nowhere. */
    private static Column split(Row row) {
        BytesColumn.Builder pieces = new BytesColumn.Builder(1);
        byte[] text = row.bytes(0);
        int end = row.end(0);
        int width = row.isNull(1) ? 0 : row.end(1) - row.start(1);
        int start = row.start(0);
        for (boolean more = start < end; more; ) {
            int stop = row.isNull(1) ? CodePoints.skip(text, start, end, 1) : nextDelimiter(row, start, width);
            if (row.argumentCount() > 2
                    && !row.isNull(2)
                    && Arrays.equals(text, start, stop, row.bytes(2), row.start(2), row.end(2))) {
                pieces.appendNull();
            } else {
                pieces.appendBytes(text, start, stop);
            }
            more = stop < end;
            start = stop + width;
        }
        return pieces.build();
    }

    private static int nextDelimiter(Row row, int from, int width) {
        for (int at = from; width > 0 && at + width <= row.end(0); at++) {
            if (Arrays.equals(row.bytes(0), at, at + width, row.bytes(1), row.start(1), row.end(1))) {
                return at;
            }
        }
        return row.end(0);
    }
}
