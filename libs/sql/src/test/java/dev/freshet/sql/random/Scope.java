package dev.freshet.sql.random;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What a clause can see: its own query's values, those of the queries around it, and the WITH queries by name. */
record Scope(List<Value> own, List<Value> outer, Map<String, List<Sort>> named) {
    static final Scope EMPTY = new Scope(List.of(), List.of(), Map.of());

    Scope with(List<Value> values) {
        return new Scope(values, outer, named);
    }

    Scope naming(String name, List<Sort> sorts) {
        Map<String, List<Sort>> more = new TreeMap<>(named);
        more.put(name, sorts);
        return new Scope(own, outer, more);
    }

    /** What a subquery starts with. */
    Scope nested() {
        return new Scope(
                List.of(),
                Stream.concat(own.stream().filter(Value::capturable), outer.stream())
                        .toList(),
                named);
    }

    Scope uncorrelated() {
        return new Scope(own, List.of(), named);
    }

    static List<Value> ofSort(List<Value> values, Sort sort) {
        return values.stream().filter(value -> value.sort() == sort).toList();
    }
}
