package dev.freshet.dataflow.reference;

import dev.freshet.columns.order.ValueOrder;
import dev.freshet.columns.sort.SortKey;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Column;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Compares values and rows in text form, one at a time. */
final class Orders {
    private Orders() {}

    /** SQL's order, with NULLs last. */
    static Comparator<String> sql(Type type) {
        ValueOrder order = ValueOrder.of(type);
        return Comparator.comparing(
                parser(type),
                (left, right) -> left.isNull(0) || right.isNull(0)
                        ? Boolean.compare(left.isNull(0), right.isNull(0))
                        : order.compare(left, 0, right, 0));
    }

    static Comparator<String> exact(Type type) {
        return Comparator.comparing(parser(type), (left, right) -> left.compareExact(0, right, 0));
    }

    /** Rows tie if SQL finds them equal on the keys. */
    static Comparator<List<String>> byKeys(List<Type> types, List<SortKey> keys) {
        Comparator<List<String>> order = (unusedLeft, unusedRight) -> 0;
        for (SortKey key : keys) {
            Comparator<String> values = sql(types.get(key.column()));
            order = order.thenComparing(row -> row.get(key.column()).equals(Bag.NULL) != key.nullsFirst())
                    .thenComparing(row -> row.get(key.column()), key.descending() ? values.reversed() : values);
        }
        return order;
    }

    /** Only identical rows tie. */
    static Comparator<List<String>> total(List<Type> types, List<SortKey> keys) {
        Comparator<List<String>> order = byKeys(types, keys);
        for (int index = 0; index < types.size(); index++) {
            int column = index;
            order = order.thenComparing(row -> row.get(column), exact(types.get(column)));
        }
        return order;
    }

    private static Function<String, Column> parser(Type type) {
        Map<String, Column> parsed = new HashMap<>();
        return text -> parsed.computeIfAbsent(text, unused -> Bag.parse(type, text));
    }
}
