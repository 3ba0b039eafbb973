package dev.freshet.dataflow.function;

import static dev.freshet.dataflow.function.Slots.BOOLEAN;
import static dev.freshet.dataflow.function.Slots.BYTEA;
import static dev.freshet.dataflow.function.Slots.INTEGER;
import static dev.freshet.dataflow.function.Slots.TEXT;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.BytesColumn;
import java.text.Normalizer;
import java.util.List;
import java.util.function.LongToIntFunction;

/** Functions that cut, pad and rearrange strings. */
final class TextShaping {
    private static final byte[] SPACE = {' '};

    private TextShaping() {}

    static void define(Library library) {
        library.define("left", "The first characters; with a negative count, all but the last.")
                .form(List.of(TEXT, INTEGER), TEXT, Kernels.toBytes((row, out) -> {
                    long count = row.getLong(1);
                    out.appendBytes(
                            row.bytes(0), row.start(0), after(row, count < 0 ? characters(row) + count : count));
                }));
        library.define("right", "The last characters; with a negative count, all but the first.")
                .form(List.of(TEXT, INTEGER), TEXT, Kernels.toBytes((row, out) -> {
                    long count = row.getLong(1);
                    out.appendBytes(row.bytes(0), after(row, count < 0 ? -count : characters(row) - count), row.end(0));
                }));
        for (boolean left : List.of(true, false)) {
            library.define(
                            left ? "lpad" : "rpad",
                            "Cuts to a length, or fills up to it at the " + (left ? "start" : "end")
                                    + ", with spaces or a given string.")
                    .optionalForms(
                            2, List.of(TEXT, INTEGER, TEXT), TEXT, Kernels.toBytes((row, out) -> pad(row, left, out)));
        }
        library.define("repeat", "The string so many times over.")
                .form(List.of(TEXT, INTEGER), TEXT, Kernels.toBytes((row, out) -> {
                    writeCopies(row.bytes(0), row.start(0), row.end(0), row.getLong(1), out);
                    out.endValue();
                }));
        library.define("reverse", "The characters, or bytes, from last to first.")
                .form(List.of(TEXT), TEXT, Kernels.toBytes((row, out) -> reverse(row, true, out)))
                .form(List.of(BYTEA), BYTEA, Kernels.toBytes((row, out) -> reverse(row, false, out)));
        library.define(
                        "overlay",
                        "Puts the second string in at a position, in place of its own length or of a given one.")
                .optionalForms(
                        3,
                        List.of(TEXT, TEXT, INTEGER, INTEGER),
                        TEXT,
                        Kernels.toBytes((row, out) -> overlay(row, true, out)))
                .optionalForms(
                        3,
                        List.of(BYTEA, BYTEA, INTEGER, INTEGER),
                        BYTEA,
                        Kernels.toBytes((row, out) -> overlay(row, false, out)));
        library.define("initcap", "Starts each word in upper case, and goes on in lower case.")
                .form(List.of(TEXT), TEXT, Kernels.toBytes(TextShaping::capitalize));
        library.define("ascii", "The code point of the first character, or 0.")
                .form(
                        List.of(TEXT),
                        INTEGER,
                        Kernels.toLong(row -> row.length(0) == 0 ? 0 : CodePoints.read(row.bytes(0), row.start(0))));
        library.define("chr", "The character with this code point.")
                .form(List.of(INTEGER), TEXT, Kernels.toText(row -> character((int) row.getLong(0))));
        library.define("normalize", "Converts to a Unicode normal form: NFC unless another is named.")
                .optionalForms(
                        1,
                        List.of(TEXT, TEXT),
                        TEXT,
                        Kernels.toText(row -> Normalizer.normalize(row.copyString(0), normalForm(row))));
        library.define("is_normalized", "Whether the text is in a Unicode normal form: NFC unless another is named.")
                .optionalForms(
                        1,
                        List.of(TEXT, TEXT),
                        BOOLEAN,
                        Kernels.toBoolean(row -> Normalizer.isNormalized(row.copyString(0), normalForm(row))));
    }

    private static long characters(Row row) {
        return CodePoints.count(row.bytes(0), row.start(0), row.end(0));
    }

    private static int after(Row row, long characters) {
        return CodePoints.skip(row.bytes(0), row.start(0), row.end(0), characters);
    }

    private static void pad(Row row, boolean left, BytesColumn.Builder out) {
        boolean given = row.argumentCount() > 2;
        byte[] fill = given ? row.bytes(2) : SPACE;
        int from = given ? row.start(2) : 0;
        int to = given ? row.end(2) : 1;
        int fillCharacters = CodePoints.count(fill, from, to);
        long missing = row.getLong(1) - characters(row);
        if (!left) {
            out.write(row.bytes(0), row.start(0), after(row, row.getLong(1)));
        }
        if (missing > 0 && fillCharacters > 0) {
            writeCopies(fill, from, to, missing / fillCharacters, out);
            out.write(fill, from, CodePoints.skip(fill, from, to, missing % fillCharacters));
        }
        if (left) {
            out.write(row.bytes(0), row.start(0), after(row, row.getLong(1)));
        }
        out.endValue();
    }

    private static void writeCopies(byte[] bytes, int from, int to, long copies, BytesColumn.Builder out) {
        long total = copies * (to - from);
        Sizes.checkValue(total);
        out.reserveBytes(total);
        for (long written = 0; written < total; written += to - from) {
            out.write(bytes, from, to);
        }
    }

    private static void reverse(Row row, boolean text, BytesColumn.Builder out) {
        int end = row.end(0);
        while (end > row.start(0)) {
            int start = text ? CodePoints.previous(row.bytes(0), end) : end - 1;
            out.write(row.bytes(0), start, end);
            end = start;
        }
        out.endValue();
    }

    private static void overlay(Row row, boolean text, BytesColumn.Builder out) {
        long start = row.getLong(2);
        long own = text ? CodePoints.count(row.bytes(1), row.start(1), row.end(1)) : row.length(1);
        if (start <= 0) {
            throw Errors.invalid("negative substring length not allowed");
        }
        long resume = IntegerWidth.of(Type.INTEGER).add(start, row.argumentCount() > 3 ? row.getLong(3) : own);
        LongToIntFunction offset = position ->
                text ? after(row, position - 1) : (int) Math.min(row.end(0), row.start(0) + Math.max(0, position - 1));
        int head = offset.applyAsInt(start);
        int tail = offset.applyAsInt(resume);
        Sizes.checkValue((long) head - tail + row.length(0) + row.length(1));
        out.write(row.bytes(0), row.start(0), head);
        row.writeTo(1, out);
        out.appendBytes(row.bytes(0), tail, row.end(0));
    }

    private static void capitalize(Row row, BytesColumn.Builder out) {
        byte[] bytes = row.bytes(0);
        boolean inWord = false;
        for (int offset = row.start(0); offset < row.end(0); offset += CodePoints.width(bytes[offset])) {
            int character = CodePoints.read(bytes, offset);
            CodePoints.write(inWord ? Character.toLowerCase(character) : Character.toUpperCase(character), out);
            inWord = Character.isAlphabetic(character) || (character >= '0' && character <= '9');
        }
        out.endValue();
    }

    private static String character(int codePoint) {
        if (codePoint <= 0) {
            throw Errors.invalid(codePoint == 0 ? "null character not permitted" : "character number must be positive");
        } else if (!Character.isValidCodePoint(codePoint) || Character.getType(codePoint) == Character.SURROGATE) {
            throw Errors.invalid("requested character not valid for encoding: " + codePoint);
        }
        return Character.toString(codePoint);
    }

    private static Normalizer.Form normalForm(Row row) {
        String name = row.stringOr(1, "NFC");
        for (Normalizer.Form form : Normalizer.Form.values()) {
            if (form.name().equalsIgnoreCase(name)) {
                return form;
            }
        }
        throw Errors.invalid("invalid normalization form: " + row.quote(1));
    }
}
