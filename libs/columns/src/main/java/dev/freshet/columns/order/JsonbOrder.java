package dev.freshet.columns.order;

import dev.freshet.columns.value.JsonText;
import dev.freshet.columns.value.Jsonb;
import dev.freshet.columns.value.Utf8;
import dev.freshet.columns.vector.Column;
import java.util.Iterator;
import java.util.Map;

/**
 * Null, strings, numbers, booleans, arrays, objects; arrays and objects by size and then by contents. As in PostgreSQL,
 * an empty array that is the whole value comes before all else.
 */
final class JsonbOrder implements ValueOrder {
    private static final int RANK_SHIFT = 56;

    @Override
    public int compare(Column left, int leftRow, Column right, int rightRow) {
        if (left.compareExact(leftRow, right, rightRow) == 0) {
            return 0;
        }
        Jsonb first = JsonText.read(left, leftRow);
        Jsonb second = JsonText.read(right, rightRow);
        int byPrefix = Long.compare(prefix(first), prefix(second));
        return byPrefix != 0 ? byPrefix : compare(first, second);
    }

    @Override
    public long prefix(Column column, int row) {
        return prefix(JsonText.read(column, row));
    }

    @Override
    public boolean prefixDecides() {
        return false;
    }

    @Override
    public boolean equalMeansIdentical() {
        return false;
    }

    private static long prefix(Jsonb whole) {
        return whole instanceof Jsonb.JsonArray array && array.elements().isEmpty() ? -1 : rankAndSize(whole);
    }

    private static long rankAndSize(Jsonb value) {
        if (value instanceof Jsonb.JsonObject object) {
            return 5L << RANK_SHIFT | object.members().size();
        } else if (value instanceof Jsonb.JsonArray array) {
            return 4L << RANK_SHIFT | array.elements().size();
        } else if (value instanceof Jsonb.JsonBoolean truth) {
            return 3L << RANK_SHIFT | (truth.value() ? 1 : 0);
        } else if (value instanceof Jsonb.JsonNumber) {
            return 2L << RANK_SHIFT;
        }
        return value instanceof Jsonb.JsonString ? 1L << RANK_SHIFT : 0;
    }

    private static int compare(Jsonb left, Jsonb right) {
        int order = Long.compare(rankAndSize(left), rankAndSize(right));
        if (order != 0) {
            return order;
        } else if (left instanceof Jsonb.JsonString first && right instanceof Jsonb.JsonString second) {
            return Utf8.compare(first.value(), second.value());
        } else if (left instanceof Jsonb.JsonNumber first && right instanceof Jsonb.JsonNumber second) {
            return first.value().compareTo(second.value());
        } else if (left instanceof Jsonb.JsonArray first && right instanceof Jsonb.JsonArray second) {
            for (int index = 0; order == 0 && index < first.elements().size(); index++) {
                order = compare(first.elements().get(index), second.elements().get(index));
            }
        } else if (left instanceof Jsonb.JsonObject first && right instanceof Jsonb.JsonObject second) {
            order = compareMembers(first.members(), second.members());
        }
        return order;
    }

    private static int compareMembers(Map<String, Jsonb> first, Map<String, Jsonb> second) {
        Iterator<Map.Entry<String, Jsonb>> others = second.entrySet().iterator();
        for (Map.Entry<String, Jsonb> member : first.entrySet()) {
            Map.Entry<String, Jsonb> other = others.next();
            int byKey = Utf8.compare(member.getKey(), other.getKey());
            int order = byKey != 0 ? byKey : compare(member.getValue(), other.getValue());
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }
}
