package dev.freshet.query.rows;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.value.KeyspaceIds;
import dev.freshet.model.catalog.HiddenColumn;
import dev.freshet.sql.bind.Table;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A request's {@code keyRange}: the keyspace ids from {@code start}, which is included, up to {@code end}. Each is the
 * first bytes of an id in hexadecimal, or empty if that side is open.
 */
public record KeyspaceRange(String start, String end) {
    private static final Pattern FORM = Pattern.compile("((?:\\p{XDigit}{2}){0,8})-((?:\\p{XDigit}{2}){0,8})");

    static KeyspaceRange parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            throw invalid("keyRange is not a range of keyspace ids")
                    .withHint(
                            "Write 40-80, -40 or c0-: up to eight bytes on each side, with two hexadecimal digits for each."
                                    + " To filter a column of that name, write where.keyRange=.");
        }
        KeyspaceRange range = new KeyspaceRange(parts.group(1), parts.group(2));
        if (!range.end.isEmpty() && Long.compareUnsigned(id(range.start), id(range.end)) >= 0) {
            throw invalid("keyRange \"" + text + "\" is empty: its start must be below its end");
        }
        return range;
    }

    /** Adds the filters that keep a relation's rows in the range. */
    void restrict(Table table, Filters filters) {
        Field id = HiddenColumn.KEYSPACE_ID.field();
        if (!table.hidden().contains(HiddenColumn.KEYSPACE_ID)) {
            throw invalid("keyRange does not apply to \"" + table.name() + "\", which has no keyspace ids")
                    .withHint("Only subsources have them. A view can select " + id.name() + " and be filtered by it.");
        }
        if (!table.readable().contains(HiddenColumn.KEYSPACE_ID)) {
            throw invalid("keyRange does not apply to \"" + table.name() + "\", whose own column " + id.name()
                            + " hides its keyspace ids")
                    .withHint("Select that column under another name.");
        }
        if (!start.isEmpty()) {
            filters.compare(id, ">=", "\\x" + start);
        }
        if (!end.isEmpty()) {
            filters.compare(id, "<", "\\x" + end);
        }
    }

    private static long id(String hex) {
        return KeyspaceIds.startingWith(HexFormat.of().parseHex(hex));
    }

    private static FreshetException invalid(String detail) {
        return new FreshetException(ErrorCode.INVALID_PARAMETER, detail);
    }
}
