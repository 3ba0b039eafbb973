package dev.freshet.dataflow.function;

import static dev.freshet.dataflow.function.Slots.INTEGER;
import static dev.freshet.dataflow.function.Slots.JSON;
import static dev.freshet.dataflow.function.Slots.JSONB;
import static dev.freshet.dataflow.function.Slots.TEXT;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.value.JsonText;
import dev.freshet.columns.value.Jsonb;
import dev.freshet.columns.vector.BytesColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Operators on json and jsonb. */
final class JsonFunctions {
    private JsonFunctions() {}

    static void define(Library library) {
        String part = "An object's member, or an array's element (from 0; negative counts from the end)";
        for (Slot slot : List.of(JSON, JSONB)) {
            boolean binary = slot.equals(JSONB);
            library.define("->", part + ".")
                    .form(
                            List.of(slot, TEXT),
                            slot,
                            Kernels.toBytes((row, out) -> JsonPaths.append(row, member(row), false, out)))
                    .form(
                            List.of(slot, INTEGER),
                            slot,
                            Kernels.toBytes((row, out) -> JsonPaths.append(row, element(row, binary), false, out)));
            library.define("->>", part + ", as text.")
                    .form(
                            List.of(slot, TEXT),
                            TEXT,
                            Kernels.toBytes((row, out) -> JsonPaths.append(row, member(row), true, out)))
                    .form(
                            List.of(slot, INTEGER),
                            TEXT,
                            Kernels.toBytes((row, out) -> JsonPaths.append(row, element(row, binary), true, out)));
        }
        library.define("||", "Merges two objects, the second winning; joins anything else as arrays.")
                .form(List.of(JSONB, JSONB), JSONB, Kernels.toBytes(JsonFunctions::concatenate));
    }

    private static int member(Row row) {
        return JsonScanner.member(
                row.bytes(0), JsonPaths.root(row), row.end(0), row.bytes(1), row.start(1), row.end(1));
    }

    private static int element(Row row, boolean binary) {
        long index = row.getLong(1);
        // PostgreSQL keeps a jsonb scalar as an array of one, and it shows here.
        if (binary && !JsonScanner.isOpening(row.bytes(0)[JsonPaths.root(row)]) && (index == 0 || index == -1)) {
            return JsonPaths.root(row);
        }
        return JsonScanner.element(row.bytes(0), JsonPaths.root(row), row.end(0), index);
    }

    private static void concatenate(Row row, BytesColumn.Builder out) {
        Jsonb left = JsonText.read(row.column(0), row.index(0));
        Jsonb right = JsonText.read(row.column(1), row.index(1));
        if (left instanceof Jsonb.JsonObject first && right instanceof Jsonb.JsonObject second) {
            Map<String, Jsonb> members = new HashMap<>(first.members());
            members.putAll(second.members());
            JsonText.append(new Jsonb.JsonObject(members), out);
        } else {
            List<Jsonb> elements = new ArrayList<>(asElements(left));
            elements.addAll(asElements(right));
            JsonText.append(new Jsonb.JsonArray(elements), out);
        }
    }

    private static List<Jsonb> asElements(Jsonb value) {
        if (value instanceof Jsonb.JsonArray array) {
            return array.elements();
        }
        checkDepth(value, 1);
        return List.of(value);
    }

    /** A stored value must stay readable when it is put so many levels down. */
    static void checkDepth(Jsonb value, int levels) {
        if (depth(value) + levels > JsonText.MAX_DEPTH) {
            throw new FreshetException(
                    ErrorCode.OUT_OF_RANGE, "JSON is nested more than " + JsonText.MAX_DEPTH + " levels deep");
        }
    }

    private static int depth(Jsonb value) {
        Iterable<Jsonb> parts;
        if (value instanceof Jsonb.JsonObject object) {
            parts = object.members().values();
        } else if (value instanceof Jsonb.JsonArray array) {
            parts = array.elements();
        } else {
            return 0;
        }
        int deepest = 0;
        for (Jsonb part : parts) {
            deepest = Math.max(deepest, depth(part));
        }
        return deepest + 1;
    }
}
