package dev.freshet.sql.random;

import java.util.List;
import java.util.stream.IntStream;

/**
 * Something that an expression may mention.
 *
 * @param capturable whether a subquery may mention it too, as it may a column but not an aggregate
 */
record Value(String sql, Sort sort, boolean capturable) {
    /** The columns of a query's result, which are named c0, c1 and so on. */
    static List<Value> columns(String alias, List<Sort> sorts) {
        return IntStream.range(0, sorts.size())
                .mapToObj(index -> new Value(alias + ".c" + index, sorts.get(index), true))
                .toList();
    }

    static List<String> texts(List<Value> values) {
        return values.stream().map(Value::sql).toList();
    }
}
