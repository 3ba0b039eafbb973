package dev.freshet.dataflow.function;

import static dev.freshet.dataflow.function.Slot.Polymorphic.ANY;
import static dev.freshet.dataflow.function.Slot.Polymorphic.ANY_ARRAY;
import static dev.freshet.dataflow.function.Slot.Polymorphic.ANY_ELEMENT;
import static dev.freshet.dataflow.function.Slots.BIGINT;
import static dev.freshet.dataflow.function.Slots.BOOLEAN;
import static dev.freshet.dataflow.function.Slots.DOUBLE;
import static dev.freshet.dataflow.function.Slots.INTEGER;
import static dev.freshet.dataflow.function.Slots.JSON;
import static dev.freshet.dataflow.function.Slots.JSONB;
import static dev.freshet.dataflow.function.Slots.NUMERIC;
import static dev.freshet.dataflow.function.Slots.TEXT;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.columns.json.JsonForm;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Layout;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.JsonText;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.ColumnBuilder;
import java.util.List;
import java.util.function.BiConsumer;

/** Makes documents from SQL values, and prints them anew. A jsonb result is the json one, normalised. */
final class JsonBuilders {
    /** Writes one document, without ending the value. */
    private interface Writer {
        void write(Row row, BytesColumn.Builder out);
    }

    private JsonBuilders() {}

    static void define(Library library) {
        for (Slot slot : List.of(JSON, JSONB)) {
            library.define("to_" + slot, "A value as a document.")
                    .boundForm(
                            List.of(ANY_ELEMENT),
                            slot,
                            types -> Kernels.strict(Layout.BYTES, finishing(slot, value(types))));
            library.define(slot + "_build_array", "An array of the arguments.")
                    .form(List.of(), slot, (arguments, rowCount, failures) -> BytesColumn.of("[]"))
                    .variadicForm(
                            List.of(ANY),
                            slot,
                            types -> Kernels.seeingNulls(Layout.BYTES, finishing(slot, array(types))));
            library.define(slot + "_build_object", "An object of alternating keys and values.")
                    .form(List.of(), slot, (arguments, rowCount, failures) -> BytesColumn.of("{}"))
                    .variadicForm(
                            List.of(ANY),
                            slot,
                            types -> Kernels.seeingNulls(Layout.BYTES, finishing(slot, object(types))));
            Kernel strip = Kernels.strict(Layout.BYTES, finishing(slot, JsonBuilders::writeWithoutNulls));
            library.define(
                            slot + "_strip_nulls",
                            "Drops null members at every depth, and null elements too if the second argument is true.")
                    .form(List.of(slot), slot, strip)
                    .form(List.of(slot, BOOLEAN), slot, strip);
        }
        library.define("array_to_json", "An array as a document.")
                .boundForm(
                        List.of(ANY_ARRAY), JSON, types -> Kernels.strict(Layout.BYTES, finishing(JSON, value(types))));
        library.define("jsonb_pretty", "A document as indented text.")
                .form(List.of(JSONB), TEXT, Kernels.toBytes(JsonBuilders::appendIndented));
    }

    private static BiConsumer<Row, ColumnBuilder> finishing(Slot slot, Writer writer) {
        boolean binary = slot.equals(JSONB);
        return (row, out) -> {
            BytesColumn.Builder draft = new BytesColumn.Builder(1);
            writer.write(row, draft);
            draft.endValue();
            BytesColumn json = draft.build();
            if (binary) {
                JsonText.append(JsonText.read(json, 0), (BytesColumn.Builder) out);
                return;
            }
            if (json.length(0) > 2 * JsonText.MAX_DEPTH) {
                // Only so long a document can be nested too deeply to be read again.
                JsonText.check(json.bytes(), json.start(0), json.end(0));
            }
            out.append(json, 0);
        };
    }

    private static Writer value(List<Type> types) {
        JsonForm form = JsonForm.of(types.get(0));
        return (row, out) -> form.write(row.column(0), row.index(0), out);
    }

    private static Writer array(List<Type> types) {
        List<JsonForm> forms = types.stream().map(JsonForm::of).toList();
        return (row, out) -> {
            for (int argument = 0; argument < forms.size(); argument++) {
                out.writeAscii(argument == 0 ? "[" : ", ");
                forms.get(argument).write(row.column(argument), row.index(argument), out);
            }
            out.writeAscii("]");
        };
    }

    private static Writer object(List<Type> types) {
        List<JsonForm> forms = types.stream().map(JsonForm::of).toList();
        return (row, out) -> {
            if (forms.size() % 2 != 0) {
                throw Errors.invalid("argument list must have even number of elements");
            }
            for (int key = 0; key < forms.size(); key += 2) {
                Kind kind = types.get(key).kind();
                if (row.isNull(key)) {
                    throw Errors.invalid("null value not allowed for object key");
                }
                if (kind == Kind.ARRAY || kind == Kind.JSON || kind == Kind.JSONB) {
                    throw Errors.invalid("key value must be scalar, not array, composite, or json");
                }
                String quote = isBare(row, key, kind) ? "\"" : "";
                out.writeAscii(key == 0 ? "{" : ", ");
                out.writeAscii(quote);
                forms.get(key).write(row.column(key), row.index(key), out);
                out.writeAscii(quote);
                out.writeAscii(" : ");
                forms.get(key + 1).write(row.column(key + 1), row.index(key + 1), out);
            }
            out.writeAscii("}");
        };
    }

    /** Whether a scalar is written without quotes. */
    private static boolean isBare(Row row, int argument, Kind kind) {
        return switch (kind) {
            case BOOLEAN, SMALLINT, INTEGER, BIGINT -> true;
            case REAL, DOUBLE -> Double.isFinite(row.getDouble(argument));
            case NUMERIC -> row.isFiniteNumeric(argument);
            default -> false;
        };
    }

    private static void writeWithoutNulls(Row row, BytesColumn.Builder out) {
        strip(row.bytes(0), JsonPaths.root(row), row.end(0), row.argumentCount() > 1 && row.getLong(1) != 0, out);
    }

    /** Writes a value without spaces, and returns where it ends. */
    private static int strip(byte[] json, int value, int to, boolean inArrays, BytesColumn.Builder out) {
        if (!JsonScanner.isOpening(json[value])) {
            int end = JsonScanner.end(json, value, to);
            if (JsonScanner.hasEscape(json, value, end)) {
                byte[] text = JsonScanner.unescape(json, value, end).getBytes(UTF_8);
                JsonText.writeString(text, 0, text.length, out);
            } else {
                out.write(json, value, end);
            }
            return end;
        }
        boolean object = json[value] == '{';
        out.write(json[value]);
        String separator = "";
        int offset = value + 1;
        for (int item = JsonScanner.next(json, offset);
                item != JsonScanner.ABSENT;
                item = JsonScanner.next(json, offset)) {
            int member = object ? JsonScanner.next(json, JsonScanner.end(json, item, to)) : item;
            if (json[member] == 'n' && (object || inArrays)) {
                offset = JsonScanner.end(json, member, to);
                continue;
            }
            out.writeAscii(separator);
            separator = ",";
            if (object) {
                strip(json, item, to, inArrays, out);
                out.writeAscii(":");
            }
            offset = strip(json, member, to, inArrays, out);
        }
        byte closing = (byte) (object ? '}' : ']');
        out.write(closing);
        while (json[offset] != closing) {
            offset++;
        }
        return offset + 1;
    }

    private static void appendIndented(Row row, BytesColumn.Builder out) {
        byte[] json = row.bytes(0);
        // Indenting can make a document thousands of times longer.
        StringBuilder text = new StringBuilder();
        int depth = 0;
        int offset = row.start(0);
        while (offset < row.end(0)) {
            byte next = json[offset];
            int end = next == '"' ? JsonScanner.end(json, offset, row.end(0)) : offset + 1;
            if (JsonScanner.isClosing(next)) {
                breakLine(--depth, text);
            }
            text.append(new String(json, offset, end - offset, UTF_8));
            depth += JsonScanner.isOpening(next) ? 1 : 0;
            if (next == ',' || (JsonScanner.isOpening(next) && !JsonScanner.isClosing(json[end]))) {
                breakLine(depth, text);
            }
            offset = next == ',' ? end + 1 : end;
        }
        out.appendString(text.toString());
    }

    private static void breakLine(int depth, StringBuilder text) {
        Sizes.checkValue(text.length());
        text.append('\n').append("    ".repeat(depth));
    }
}
