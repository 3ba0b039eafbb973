package dev.freshet.dataflow.function;

import static dev.freshet.dataflow.function.Slots.BOOLEAN;
import static dev.freshet.dataflow.function.Slots.INTEGER;
import static dev.freshet.dataflow.function.Slots.JSONB;
import static dev.freshet.dataflow.function.Slots.TEXT;

import dev.freshet.columns.value.ArrayValue;
import dev.freshet.columns.value.Excerpt;
import dev.freshet.columns.value.JsonText;
import dev.freshet.columns.value.Jsonb;
import dev.freshet.columns.vector.BytesColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Sets, inserts and deletes parts of a jsonb document. */
final class JsonEdits {
    private enum Action {
        DELETE,
        REPLACE,
        REPLACE_OR_CREATE,
        INSERT_BEFORE,
        INSERT_AFTER
    }

    /** One change at the end of a path. A deletion ignores {@code value}. */
    private record Edit(BytesColumn path, Action action, Jsonb value) {
        Jsonb apply(Jsonb target, int level) {
            if (path.isNull(level)) {
                throw Errors.invalid("path element at position " + (level + 1) + " is null");
            }
            if (target instanceof Jsonb.JsonObject object) {
                Map<String, Jsonb> members = new HashMap<>(object.members());
                editMembers(members, level);
                return new Jsonb.JsonObject(members);
            } else if (target instanceof Jsonb.JsonArray array) {
                List<Jsonb> elements = new ArrayList<>(array.elements());
                editElements(elements, level);
                return new Jsonb.JsonArray(elements);
            }
            return target;
        }

        private void editMembers(Map<String, Jsonb> members, int level) {
            String key = path.copyString(level);
            if (level + 1 < path.size()) {
                members.computeIfPresent(key, (same, member) -> apply(member, level + 1));
            } else if (action == Action.DELETE) {
                members.remove(key);
            } else if (action == Action.REPLACE) {
                members.replace(key, value);
            } else if (members.put(key, value) != null && action != Action.REPLACE_OR_CREATE) {
                throw Errors.invalid("cannot replace existing key");
            }
        }

        private void editElements(List<Jsonb> elements, int level) {
            int given = JsonPaths.index(path.copyString(level))
                    .orElseThrow(() -> Errors.invalid("path element at position " + (level + 1) + " is not an integer: "
                            + Excerpt.quote(path.bytes(), path.start(level), path.end(level))));
            int index = given < 0 ? given + elements.size() : given;
            boolean last = level + 1 == path.size();
            if (index < 0 || index >= elements.size()) {
                if (last && action != Action.DELETE && action != Action.REPLACE) {
                    elements.add(index < 0 ? 0 : elements.size(), value);
                }
            } else if (!last) {
                elements.set(index, apply(elements.get(index), level + 1));
            } else {
                switch (action) {
                    case DELETE -> elements.remove(index);
                    case REPLACE, REPLACE_OR_CREATE -> elements.set(index, value);
                    case INSERT_BEFORE -> elements.add(index, value);
                    case INSERT_AFTER -> elements.add(index + 1, value);
                }
            }
        }
    }

    private JsonEdits() {}

    static void define(Library library) {
        library.define("-", "Deletes members by key, or string elements by value.")
                .form(
                        List.of(JSONB, TEXT),
                        JSONB,
                        Kernels.toBytes((row, out) -> deleteKeys(row, Set.of(row.copyString(1)), out)))
                .form(List.of(JSONB, Slots.TEXTS), JSONB, Kernels.toBytes((row, out) -> {
                    BytesColumn keys = list(row);
                    deleteKeys(
                            row,
                            IntStream.range(0, keys.size())
                                    .filter(key -> !keys.isNull(key))
                                    .mapToObj(keys::copyString)
                                    .collect(Collectors.toSet()),
                            out);
                }));
        library.define("-", "Deletes an array's element (from 0; negative counts from the end).")
                .form(List.of(JSONB, INTEGER), JSONB, Kernels.toBytes((row, out) -> {
                    if (row.bytes(0)[row.start(0)] == '{') {
                        throw Errors.invalid("cannot delete from object using integer index");
                    }
                    edit(row, BytesColumn.of(Long.toString(row.getLong(1))), Action.DELETE, out);
                }));
        library.define("#-", "Deletes the part at a path.")
                .form(
                        List.of(JSONB, Slots.TEXTS),
                        JSONB,
                        Kernels.toBytes((row, out) -> edit(row, list(row), Action.DELETE, out)));
        defineEdit(
                library.define(
                        "jsonb_set", "Replaces the part at a path, or creates it unless the fourth argument is false."),
                Action.REPLACE_OR_CREATE,
                Action.REPLACE,
                Action.REPLACE_OR_CREATE);
        defineEdit(
                library.define(
                        "jsonb_insert",
                        "Inserts before the part at a path, or after it if the fourth argument is true."),
                Action.INSERT_BEFORE,
                Action.INSERT_BEFORE,
                Action.INSERT_AFTER);
    }

    private static void defineEdit(Library.Forms forms, Action usual, Action ifFalse, Action ifTrue) {
        forms.form(
                        List.of(JSONB, Slots.TEXTS, JSONB),
                        JSONB,
                        Kernels.toBytes((row, out) -> edit(row, list(row), usual, out)))
                .form(
                        List.of(JSONB, Slots.TEXTS, JSONB, BOOLEAN),
                        JSONB,
                        Kernels.toBytes(
                                (row, out) -> edit(row, list(row), row.getLong(3) == 0 ? ifFalse : ifTrue, out)));
    }

    private static void edit(Row row, BytesColumn path, Action action, BytesColumn.Builder out) {
        Jsonb document = container(row, action == Action.DELETE ? "delete from" : "set path in");
        boolean nothingToChange =
                row.end(0) - row.start(0) == "[]".length() && (action == Action.DELETE || action == Action.REPLACE);
        if (path.size() == 0 || nothingToChange) {
            row.appendTo(0, out);
            return;
        }
        Jsonb value = action == Action.DELETE ? new Jsonb.JsonNull() : JsonText.read(row.column(2), row.index(2));
        JsonFunctions.checkDepth(value, path.size());
        JsonText.append(new Edit(path, action, value).apply(document, 0), out);
    }

    private static void deleteKeys(Row row, Set<String> keys, BytesColumn.Builder out) {
        Jsonb document = container(row, "delete from");
        if (document instanceof Jsonb.JsonObject object) {
            Map<String, Jsonb> members = new HashMap<>(object.members());
            members.keySet().removeAll(keys);
            JsonText.append(new Jsonb.JsonObject(members), out);
        } else {
            JsonText.append(
                    new Jsonb.JsonArray(((Jsonb.JsonArray) document)
                            .elements().stream()
                                    .filter(element -> !(element instanceof Jsonb.JsonString string
                                            && keys.contains(string.value())))
                                    .toList()),
                    out);
        }
    }

    private static Jsonb container(Row row, String verb) {
        if (!JsonScanner.isOpening(row.bytes(0)[row.start(0)])) {
            throw Errors.invalid("cannot " + verb + " scalar");
        }
        return JsonText.read(row.column(0), row.index(0));
    }

    private static BytesColumn list(Row row) {
        ArrayValue texts = JsonPaths.texts(row, 1);
        if (texts.dimensions().size() > 1) {
            throw Errors.invalid("wrong number of array subscripts");
        }
        return (BytesColumn) texts.elements();
    }
}
