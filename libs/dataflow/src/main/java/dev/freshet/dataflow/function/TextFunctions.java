package dev.freshet.dataflow.function;

import static dev.freshet.dataflow.function.Slot.Polymorphic.ANY_NON_ARRAY;
import static dev.freshet.dataflow.function.Slots.BYTEA;
import static dev.freshet.dataflow.function.Slots.CHAR;
import static dev.freshet.dataflow.function.Slots.INTEGER;
import static dev.freshet.dataflow.function.Slots.TEXT;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Column;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Functions of strings. They count in code points, and change case one code point at a time. */
final class TextFunctions {
    private TextFunctions() {}

    static void define(Library library) {
        Kernel concatenate = Kernels.toBytes((row, out) -> {
            Sizes.checkValue((long) row.length(0) + row.length(1));
            row.writeTo(0, out);
            out.appendBytes(row.bytes(1), row.start(1), row.end(1));
        });
        library.define("||", "Joins two strings; one may be any other value, which is cast to text.")
                .form(List.of(TEXT, TEXT), TEXT, concatenate)
                .form(List.of(BYTEA, BYTEA), BYTEA, concatenate)
                .boundForm(List.of(TEXT, ANY_NON_ARRAY), TEXT, types -> asText(1, types, concatenate))
                .boundForm(List.of(ANY_NON_ARRAY, TEXT), TEXT, types -> asText(0, types, concatenate));
        library.define("lower", "Converts to lower case.").form(List.of(TEXT), TEXT, mapping(Character::toLowerCase));
        library.define("upper", "Converts to upper case.").form(List.of(TEXT), TEXT, mapping(Character::toUpperCase));
        for (String name : List.of("length", "char_length", "character_length")) {
            library.define(name, "The number of characters, without a char's padding.")
                    .form(
                            List.of(TEXT),
                            INTEGER,
                            Kernels.toLong(row -> CodePoints.count(row.bytes(0), row.start(0), row.end(0))))
                    .form(List.of(CHAR), INTEGER, Kernels.toLong(TextFunctions::unpaddedLength));
        }
        library.define("length", "The number of bytes.")
                .form(List.of(BYTEA), INTEGER, Kernels.toLong(row -> row.end(0) - row.start(0)));
        trimming(library.define("btrim", "Removes spaces, or the given characters, from both ends."), true, true);
        trimming(library.define("ltrim", "Removes spaces, or the given characters, from the start."), true, false);
        trimming(library.define("rtrim", "Removes spaces, or the given characters, from the end."), false, true);
        String slice = "The part from a position, counted from 1, to the end or for a length.";
        slicing(library.define("substr", slice));
        slicing(library.define("substring", slice));
    }

    private static Kernel asText(int argument, List<Type> types, Kernel kernel) {
        Kernel cast = CastKernels.of(types.get(argument), Type.TEXT, true);
        return (arguments, rowCount, failures) -> {
            Column[] texts = arguments.clone();
            texts[argument] = cast.apply(new Column[] {arguments[argument]}, rowCount, failures);
            return kernel.apply(texts, rowCount, failures);
        };
    }

    private static Kernel mapping(IntUnaryOperator change) {
        return Kernels.toBytes((row, out) -> {
            byte[] bytes = row.bytes(0);
            int end = row.end(0);
            for (int offset = row.start(0); offset < end; offset += CodePoints.width(bytes[offset])) {
                CodePoints.write(change.applyAsInt(CodePoints.read(bytes, offset)), out);
            }
            out.endValue();
        });
    }

    private static long unpaddedLength(Row row) {
        return CodePoints.count(
                row.bytes(0), row.start(0), CodePoints.unpaddedEnd(row.bytes(0), row.start(0), row.end(0)));
    }

    private static void trimming(Library.Forms forms, boolean leading, boolean trailing) {
        Kernel kernel = Kernels.toBytes((row, out) -> {
            byte[] bytes = row.bytes(0);
            int from = row.start(0);
            int to = row.end(0);
            while (leading && from < to && isTrimmed(row, CodePoints.read(bytes, from))) {
                from += CodePoints.width(bytes[from]);
            }
            while (trailing && from < to && isTrimmed(row, CodePoints.read(bytes, CodePoints.previous(bytes, to)))) {
                to = CodePoints.previous(bytes, to);
            }
            out.appendBytes(bytes, from, to);
        });
        forms.form(List.of(TEXT), TEXT, kernel).form(List.of(TEXT, TEXT), TEXT, kernel);
    }

    private static boolean isTrimmed(Row row, int codePoint) {
        if (row.argumentCount() == 1) {
            return codePoint == ' ';
        }
        byte[] set = row.bytes(1);
        for (int offset = row.start(1); offset < row.end(1); offset += CodePoints.width(set[offset])) {
            if (CodePoints.read(set, offset) == codePoint) {
                return true;
            }
        }
        return false;
    }

    private static Library.Forms slicing(Library.Forms forms) {
        Kernel characters = Kernels.toBytes((row, out) -> {
            int from = CodePoints.skip(row.bytes(0), row.start(0), row.end(0), row.getLong(1) - 1);
            out.appendBytes(row.bytes(0), from, CodePoints.skip(row.bytes(0), from, row.end(0), sliceLength(row)));
        });
        Kernel bytes = Kernels.toBytes((row, out) -> {
            int from = (int) Math.min(row.end(0), row.start(0) + Math.max(0, row.getLong(1) - 1));
            out.appendBytes(row.bytes(0), from, (int) Math.min(row.end(0), from + sliceLength(row)));
        });
        return forms.form(List.of(TEXT, INTEGER), TEXT, characters)
                .form(List.of(TEXT, INTEGER, INTEGER), TEXT, characters)
                .form(List.of(BYTEA, INTEGER), BYTEA, bytes)
                .form(List.of(BYTEA, INTEGER, INTEGER), BYTEA, bytes);
    }

    /** Positions before the first count towards the length. */
    private static long sliceLength(Row row) {
        if (row.argumentCount() == 2) {
            return Integer.MAX_VALUE;
        }
        if (row.getLong(2) < 0) {
            throw Errors.invalid("negative substring length not allowed");
        }
        return Math.max(0, row.getLong(2) + Math.min(0, row.getLong(1) - 1));
    }
}
