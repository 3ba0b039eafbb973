package dev.freshet.dataflow.function;

import static dev.freshet.dataflow.function.Slots.JSON;
import static dev.freshet.dataflow.function.Slots.JSONB;
import static dev.freshet.dataflow.function.Slots.TEXT;

import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.dataflow.function.TableFunction.Output;
import java.util.ArrayList;
import java.util.List;

/** The table functions that take a document apart. They walk its text, and never build the whole of it. */
final class JsonTables {
    private enum Part {
        KEY,
        VALUE,
        VALUE_AS_TEXT
    }

    private JsonTables() {}

    static List<TableFunction> forms() {
        List<TableFunction> forms = new ArrayList<>();
        for (Slot slot : List.of(JSON, JSONB)) {
            Output key = new Output("key", TEXT);
            Output value = new Output("value", slot);
            Output text = new Output("value", TEXT);
            forms.add(form(slot, "_array_elements", "An array's elements.", List.of(value), Part.VALUE));
            forms.add(form(
                    slot, "_array_elements_text", "An array's elements, as text.", List.of(text), Part.VALUE_AS_TEXT));
            forms.add(form(slot, "_each", "An object's keys and values.", List.of(key, value), Part.KEY, Part.VALUE));
            forms.add(form(
                    slot,
                    "_each_text",
                    "An object's keys and values, as text.",
                    List.of(key, text),
                    Part.KEY,
                    Part.VALUE_AS_TEXT));
            forms.add(form(
                    slot,
                    "_object_keys",
                    "An object's keys.",
                    List.of(new Output(slot + "_object_keys", TEXT)),
                    Part.KEY));
        }
        return forms;
    }

    private static TableFunction form(
            Slot slot, String suffix, String description, List<Output> outputs, Part... parts) {
        String name = slot + suffix;
        boolean object = parts[0] == Part.KEY;
        boolean mayHoldBadEscapes = slot.equals(JSON) && parts[0] != Part.VALUE;
        return new TableFunction(
                new Signature(name, List.of(slot), false), outputs, description, true, types -> row -> {
                    byte[] json = row.bytes(0);
                    int root = JsonScanner.next(json, row.start(0));
                    if (json[root] != (object ? '{' : '[')) {
                        String found = json[root] == '{' ? "an object" : json[root] == '[' ? "an array" : "a scalar";
                        throw Errors.invalid(
                                object
                                        ? "cannot call " + name + " on " + found
                                        : "cannot extract elements from " + found);
                    }
                    if (mayHoldBadEscapes) {
                        JsonScanner.checkStrings(json, root, row.end(0));
                    }
                    return new Walk(json, root, row.end(0), parts);
                });
    }

    private static final class Walk implements Cursor {
        private final byte[] json;
        private final int end;
        private final Part[] parts;
        private int offset;
        private int key;
        private int value;

        Walk(byte[] json, int root, int end, Part[] parts) {
            this.json = json;
            this.offset = root + 1;
            this.end = end;
            this.parts = parts;
        }

        @Override
        public boolean advance() {
            key = JsonScanner.next(json, offset);
            if (key == JsonScanner.ABSENT) {
                return false;
            }
            value = parts[0] == Part.KEY ? JsonScanner.next(json, JsonScanner.end(json, key, end)) : key;
            offset = JsonScanner.end(json, value, end);
            return true;
        }

        @Override
        public void append(int column, ColumnBuilder out) {
            BytesColumn.Builder bytes = (BytesColumn.Builder) out;
            switch (parts[column]) {
                case KEY -> JsonScanner.appendText(json, key, end, bytes);
                case VALUE -> bytes.appendBytes(json, value, offset);
                case VALUE_AS_TEXT -> JsonScanner.appendText(json, value, end, bytes);
            }
        }
    }
}
