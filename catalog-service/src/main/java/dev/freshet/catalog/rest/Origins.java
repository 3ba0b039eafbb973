package dev.freshet.catalog.rest;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.command.SqlText;
import dev.freshet.sql.parse.Statements;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Leads an error's position back to a field of the request. A JSON request has no one text, so each of its changes and
 * SQL fragments takes a range of positions of its own. For one thread at a time.
 */
final class Origins {
    private final Map<String, Integer> offsets = new HashMap<>();
    private final NavigableMap<Integer, Origin> byOffset = new TreeMap<>();

    /** Positions before the first range are in the stored text of some other object. */
    private int next = 2 * Statements.MAX_LENGTH;

    private record Origin(String field, boolean isSql) {}

    /** The position for the statements of a change, whose field is empty if it is the whole request. */
    int ofChange(String field) {
        return offset(new Origin(field, false), 0) + 1;
    }

    SqlText ofSql(String field, String sql) {
        return new SqlText(sql, offset(new Origin(field, true), sql.length()));
    }

    /** The failure with its field named, and with a position only if that counts within the field's SQL. */
    FreshetException explain(FreshetException failure) {
        Integer position = failure.position();
        if (position == null) {
            return failure;
        }
        Map.Entry<Integer, Origin> range = byOffset.lowerEntry(position);
        String field = range == null ? "" : range.getValue().field();
        FreshetException named = new FreshetException(
                failure.code(), (field.isEmpty() ? "" : "in \"" + field + "\": ") + failure.detail());
        FreshetException hinted = failure.hint() == null ? named : named.withHint(failure.hint());
        return range != null && range.getValue().isSql() ? hinted.at(position - range.getKey()) : hinted;
    }

    private int offset(Origin origin, int length) {
        return offsets.computeIfAbsent(origin.field(), unused -> {
            int offset = next;
            byOffset.put(offset, origin);
            next += length + 1;
            return offset;
        });
    }
}
