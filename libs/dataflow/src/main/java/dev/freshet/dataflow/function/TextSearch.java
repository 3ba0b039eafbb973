package dev.freshet.dataflow.function;

import static dev.freshet.dataflow.function.Slots.BOOLEAN;
import static dev.freshet.dataflow.function.Slots.BYTEA;
import static dev.freshet.dataflow.function.Slots.INTEGER;
import static dev.freshet.dataflow.function.Slots.TEXT;

import dev.freshet.columns.vector.BytesColumn;
import java.util.Arrays;
import java.util.List;

/** Functions that look for one string in another. In UTF-8 a match of bytes is a match of characters. */
final class TextSearch {
    private TextSearch() {}

    static void define(Library library) {
        for (String name : List.of("position", "strpos")) {
            library.define(name, "Where the second string first occurs in the first, or 0.")
                    .form(List.of(TEXT, TEXT), INTEGER, Kernels.toLong(row -> {
                        int found = find(row, row.start(0));
                        return found < 0 ? 0 : CodePoints.count(row.bytes(0), row.start(0), found) + 1;
                    }));
        }
        library.define("position", "Where the second string first occurs in the first, or 0.")
                .form(
                        List.of(BYTEA, BYTEA),
                        INTEGER,
                        Kernels.toLong(row -> Math.max(0, find(row, row.start(0)) - row.start(0) + 1)));
        for (String name : List.of("starts_with", "^@")) {
            library.define(name, "Whether the first string starts with the second.")
                    .form(
                            List.of(TEXT, TEXT),
                            BOOLEAN,
                            Kernels.toBoolean(row -> row.length(1) <= row.length(0) && occursAt(row, row.start(0))));
        }
        library.define("replace", "Replaces every occurrence of the second string by the third.")
                .form(List.of(TEXT, TEXT, TEXT), TEXT, Kernels.toBytes(TextSearch::replace));
        library.define("split_part", "A field between delimiters, counted from 1, or from the end if negative.")
                .form(List.of(TEXT, TEXT, INTEGER), TEXT, Kernels.toBytes(TextSearch::field));
        library.define(
                        "translate",
                        "Replaces each character of the second string by its match in the third, or by nothing.")
                .boundForm(List.of(TEXT, TEXT, TEXT), TEXT, types -> translation());
    }

    /** The offset of the second argument in the first, from {@code from} on; -1 if it is not there. */
    private static int find(Row row, int from) {
        byte[] bytes = row.bytes(0);
        int last = row.end(0) - row.length(1);
        if (row.length(1) == 0) {
            return from;
        }
        byte first = row.bytes(1)[row.start(1)];
        for (int offset = from; offset <= last; offset++) {
            if (bytes[offset] == first && occursAt(row, offset)) {
                return offset;
            }
        }
        return -1;
    }

    /** As {@link #find}, but the empty string is nowhere. */
    private static int findDelimiter(Row row, int from) {
        return row.length(1) == 0 ? -1 : find(row, from);
    }

    private static boolean occursAt(Row row, int offset) {
        return Arrays.equals(row.bytes(0), offset, offset + row.length(1), row.bytes(1), row.start(1), row.end(1));
    }

    private static void replace(Row row, BytesColumn.Builder out) {
        int before = out.byteCount();
        int from = row.start(0);
        for (int found = findDelimiter(row, from); found >= 0; found = findDelimiter(row, from)) {
            out.write(row.bytes(0), from, found);
            row.writeTo(2, out);
            Sizes.checkValue(out.byteCount() - before);
            from = found + row.length(1);
        }
        out.appendBytes(row.bytes(0), from, row.end(0));
    }

    private static void field(Row row, BytesColumn.Builder out) {
        long wanted = row.getLong(2);
        if (wanted == 0) {
            throw Errors.invalid("field position must not be zero");
        }
        if (wanted < 0) {
            wanted += 2;
            for (int found = findDelimiter(row, row.start(0));
                    found >= 0;
                    found = findDelimiter(row, found + row.length(1))) {
                wanted++;
            }
        }
        int from = wanted < 1 ? row.end(0) : row.start(0);
        int end = findDelimiter(row, from);
        for (long field = 1; field < wanted && from < row.end(0); field++) {
            from = end < 0 ? row.end(0) : end + row.length(1);
            end = findDelimiter(row, from);
        }
        out.appendBytes(row.bytes(0), from, end < 0 ? row.end(0) : end);
    }

    private static Kernel translation() {
        Remembered<int[]> from =
                new Remembered<>(1, row -> row.copyString(1).codePoints().toArray());
        Remembered<int[]> to =
                new Remembered<>(2, row -> row.copyString(2).codePoints().toArray());
        return Kernels.toBytes((row, out) -> {
            int[] originals = from.at(row);
            int[] substitutes = to.at(row);
            byte[] bytes = row.bytes(0);
            for (int offset = row.start(0); offset < row.end(0); offset += CodePoints.width(bytes[offset])) {
                int character = CodePoints.read(bytes, offset);
                int index = 0;
                while (index < originals.length && originals[index] != character) {
                    index++;
                }
                if (index == originals.length) {
                    CodePoints.write(character, out);
                } else if (index < substitutes.length) {
                    CodePoints.write(substitutes[index], out);
                }
            }
            out.endValue();
        });
    }
}
