package dev.freshet.dataflow.function;

import static dev.freshet.dataflow.function.Slots.INTEGER;
import static dev.freshet.dataflow.function.Slots.JSON;
import static dev.freshet.dataflow.function.Slots.JSONB;
import static dev.freshet.dataflow.function.Slots.TEXT;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.columns.text.ArrayForm;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.ArrayValue;
import dev.freshet.columns.vector.BytesColumn;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Pattern;

/** Follows keys and indexes, given as text, into a document. */
final class JsonPaths {
    private static final ArrayForm TEXTS = new ArrayForm(Type.arrayOf(Type.TEXT));
    private static final Pattern INDEX = Pattern.compile("\\s*+[+-]?\\d{1,18}");

    private JsonPaths() {}

    static void define(Library library) {
        String part = "The part of a document at a path of keys and indexes";
        for (Slot slot : List.of(JSON, JSONB)) {
            library.define("#>", part + ".").boundForm(List.of(slot, Slots.TEXTS), slot, types -> byArray(false));
            library.define("#>>", part + ", as text.")
                    .boundForm(List.of(slot, Slots.TEXTS), TEXT, types -> byArray(true));
            library.define(slot + "_extract_path", part + ".")
                    .variadicForm(List.of(slot, TEXT), slot, types -> byArguments(false));
            library.define(slot + "_extract_path_text", part + ", as text.")
                    .variadicForm(List.of(slot, TEXT), TEXT, types -> byArguments(true));
        }
        library.define("jsonb_subscript", "A member or an element: document[key].")
                .form(List.of(JSONB, TEXT), JSONB, byArguments(false))
                .form(List.of(JSONB, INTEGER), JSONB, Kernels.toBytes((row, out) -> {
                    byte[] step = Long.toString(row.getLong(1)).getBytes(UTF_8);
                    append(row, follow(row, root(row), step, 0, step.length), false, out);
                }));
    }

    /** Reads the second argument, a {@code text[]}. */
    static Remembered<BytesColumn> reader() {
        return new Remembered<>(1, row -> (BytesColumn) texts(row, 1).elements());
    }

    static ArrayValue texts(Row row, int argument) {
        return TEXTS.read(row.column(argument), row.index(argument));
    }

    /** The array index that a step spells, if it does. */
    static OptionalInt index(String step) {
        if (!INDEX.matcher(step).matches()) {
            return OptionalInt.empty();
        }
        long index = Long.parseLong(step.strip());
        return index == (int) index ? OptionalInt.of((int) index) : OptionalInt.empty();
    }

    /** Where the first argument's value starts. */
    static int root(Row row) {
        return JsonScanner.next(row.bytes(0), row.start(0));
    }

    /** Appends the part of the first argument that starts at {@code value}. */
    static void append(Row row, int value, boolean asText, BytesColumn.Builder out) {
        if (asText) {
            JsonScanner.appendText(row.bytes(0), value, row.end(0), out);
        } else {
            JsonScanner.append(row.bytes(0), value, row.end(0), out);
        }
    }

    private static Kernel byArray(boolean asText) {
        Remembered<BytesColumn> reader = reader();
        return Kernels.toBytes((row, out) -> {
            BytesColumn path = reader.at(row);
            int value = root(row);
            for (int step = 0; step < path.size() && value != JsonScanner.ABSENT; step++) {
                value = path.isNull(step)
                        ? JsonScanner.ABSENT
                        : follow(row, value, path.bytes(), path.start(step), path.end(step));
            }
            append(row, value, asText, out);
        });
    }

    private static Kernel byArguments(boolean asText) {
        return Kernels.toBytes((row, out) -> {
            int value = root(row);
            for (int step = 1; step < row.argumentCount() && value != JsonScanner.ABSENT; step++) {
                value = follow(row, value, row.bytes(step), row.start(step), row.end(step));
            }
            append(row, value, asText, out);
        });
    }

    private static int follow(Row row, int value, byte[] step, int from, int to) {
        byte[] json = row.bytes(0);
        if (json[value] != '[') {
            return JsonScanner.member(json, value, row.end(0), step, from, to);
        }
        OptionalInt index = index(new String(step, from, to - from, UTF_8));
        return index.isPresent() ? JsonScanner.element(json, value, row.end(0), index.getAsInt()) : JsonScanner.ABSENT;
    }
}
