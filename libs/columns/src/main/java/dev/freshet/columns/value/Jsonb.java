package dev.freshet.columns.value;

import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** A jsonb value taken apart. {@link JsonText} reads and prints it. */
public sealed interface Jsonb {
    record JsonNull() implements Jsonb {}

    record JsonString(String value) implements Jsonb {}

    record JsonNumber(BigDecimal value) implements Jsonb {}

    record JsonBoolean(boolean value) implements Jsonb {}

    record JsonArray(List<Jsonb> elements) implements Jsonb {
        public JsonArray {
            elements = List.copyOf(elements);
        }
    }

    /** Its members iterate in PostgreSQL's order: shorter keys, in UTF-8, first; then by code point. */
    record JsonObject(Map<String, Jsonb> members) implements Jsonb {
        public JsonObject {
            SortedMap<String, Jsonb> sorted = new TreeMap<>(JsonObject::compareKeys);
            sorted.putAll(members);
            members = Collections.unmodifiableMap(sorted);
        }

        private static int compareKeys(String left, String right) {
            int byLength = Integer.compare(Utf8.encodedLength(left), Utf8.encodedLength(right));
            return byLength != 0 ? byLength : Utf8.compare(left, right);
        }
    }
}
