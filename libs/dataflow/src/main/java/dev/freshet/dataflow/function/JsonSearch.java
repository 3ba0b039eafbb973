package dev.freshet.dataflow.function;

import static dev.freshet.dataflow.function.Slots.BOOLEAN;
import static dev.freshet.dataflow.function.Slots.INTEGER;
import static dev.freshet.dataflow.function.Slots.JSON;
import static dev.freshet.dataflow.function.Slots.JSONB;
import static dev.freshet.dataflow.function.Slots.TEXT;

import dev.freshet.columns.value.JsonText;
import dev.freshet.columns.value.Jsonb;
import dev.freshet.columns.vector.BytesColumn;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Asks what a document is and what it holds. */
final class JsonSearch {
    private JsonSearch() {}

    static void define(Library library) {
        for (Slot slot : List.of(JSON, JSONB)) {
            library.define(slot + "_typeof", "One of object, array, string, number, boolean and null.")
                    .form(
                            List.of(slot),
                            TEXT,
                            Kernels.toBytes((row, out) ->
                                    out.appendString(JsonScanner.typeName(row.bytes(0), JsonPaths.root(row)))));
            library.define(slot + "_array_length", "The number of an array's elements.")
                    .form(List.of(slot), INTEGER, Kernels.toLong(JsonSearch::length));
        }
        library.define("@>", "Whether the first document contains the second.")
                .boundForm(List.of(JSONB, JSONB), BOOLEAN, types -> containment());
        library.define("<@", "Whether the second document contains the first.")
                .boundForm(List.of(JSONB, JSONB), BOOLEAN, types -> Kernels.swapped(containment()));
        library.define("?", "Whether the text is a key or an element at the top level.")
                .form(
                        List.of(JSONB, TEXT),
                        BOOLEAN,
                        Kernels.toBoolean(row -> has(row, (BytesColumn) row.column(1), row.index(1))));
        library.define("?|", "Whether any of the texts is a key or an element at the top level.")
                .boundForm(List.of(JSONB, Slots.TEXTS), BOOLEAN, types -> hasKeys(false));
        library.define("?&", "Whether each of the texts is a key or an element at the top level.")
                .boundForm(List.of(JSONB, Slots.TEXTS), BOOLEAN, types -> hasKeys(true));
    }

    private static long length(Row row) {
        int root = JsonPaths.root(row);
        byte first = row.bytes(0)[root];
        if (first != '[') {
            throw Errors.invalid("cannot get array length of a " + (first == '{' ? "non-array" : "scalar"));
        }
        return JsonScanner.length(row.bytes(0), root, row.end(0));
    }

    private static Kernel hasKeys(boolean all) {
        Remembered<BytesColumn> reader = JsonPaths.reader();
        return Kernels.toBoolean(row -> {
            BytesColumn keys = reader.at(row);
            for (int key = 0; key < keys.size(); key++) {
                if (!keys.isNull(key) && has(row, keys, key) != all) {
                    return !all;
                }
            }
            return all;
        });
    }

    private static boolean has(Row row, BytesColumn keys, int key) {
        byte[] json = row.bytes(0);
        int root = row.start(0);
        if (json[root] == '{') {
            return JsonScanner.member(json, root, row.end(0), keys.bytes(), keys.start(key), keys.end(key))
                    != JsonScanner.ABSENT;
        }
        int value = json[root] == '[' ? JsonScanner.next(json, root + 1) : root;
        while (value != JsonScanner.ABSENT) {
            int end = JsonScanner.end(json, value, row.end(0));
            if (json[value] == '"'
                    && JsonScanner.stringEquals(json, value, end, keys.bytes(), keys.start(key), keys.end(key))) {
                return true;
            }
            value = value == root ? JsonScanner.ABSENT : JsonScanner.next(json, end);
        }
        return false;
    }

    private static Kernel containment() {
        Remembered<Jsonb> wholes = new Remembered<>(0, row -> JsonText.read(row.column(0), row.index(0)));
        Remembered<Jsonb> parts = new Remembered<>(1, row -> JsonText.read(row.column(1), row.index(1)));
        return Kernels.toBoolean(row -> {
            Jsonb whole = wholes.at(row);
            Jsonb part = parts.at(row);
            // At the top level alone, an array contains a bare scalar.
            boolean wrap = whole instanceof Jsonb.JsonArray && !JsonScanner.isOpening(row.bytes(1)[row.start(1)]);
            return contains(whole, wrap ? new Jsonb.JsonArray(List.of(part)) : part);
        });
    }

    private static boolean contains(@Nullable Jsonb whole, Jsonb part) {
        if (whole instanceof Jsonb.JsonObject object && part instanceof Jsonb.JsonObject wanted) {
            for (Map.Entry<String, Jsonb> member : wanted.members().entrySet()) {
                if (!contains(object.members().get(member.getKey()), member.getValue())) {
                    return false;
                }
            }
            return true;
        } else if (whole instanceof Jsonb.JsonArray array && part instanceof Jsonb.JsonArray wanted) {
            for (Jsonb element : wanted.elements()) {
                if (!anyContains(array.elements(), element)) {
                    return false;
                }
            }
            return true;
        } else if (whole instanceof Jsonb.JsonNumber number && part instanceof Jsonb.JsonNumber wanted) {
            return number.value().compareTo(wanted.value()) == 0;
        }
        return part.equals(whole);
    }

    private static boolean anyContains(List<Jsonb> candidates, Jsonb part) {
        for (Jsonb candidate : candidates) {
            if (contains(candidate, part)) {
                return true;
            }
        }
        return false;
    }
}
