package dev.freshet.query.rows;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Field;
import dev.freshet.query.read.Question;
import dev.freshet.query.read.ReadOptions;
import dev.freshet.sql.bind.Names;
import dev.freshet.sql.render.Quoting;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A request for one page of a relation's rows. */
public final class PageRequest {
    private static final int DEFAULT_LIMIT = 1_000;
    private static final int MAX_LIMIT = 100_000;
    private static final String FILTER_PREFIX = "where.";

    private final String relation;
    private final String select;
    private final String order;
    private final int limit;
    private final @Nullable PageCursor cursor;
    private final @Nullable KeyspaceRange keyRange;
    private final Map<String, List<String>> filters;

    /** The filters are by column, whose name may have {@code where.} before it. */
    public PageRequest(
            String relation,
            @Nullable String select,
            @Nullable String order,
            @Nullable Integer limit,
            @Nullable String cursor,
            @Nullable String keyRange,
            Map<String, List<String>> filters) {
        this.relation = relation;
        this.select = select == null || select.isEmpty() ? "*" : select;
        this.order = Objects.requireNonNullElse(order, "");
        this.limit = Objects.requireNonNullElse(limit, DEFAULT_LIMIT);
        this.cursor = cursor == null ? null : PageCursor.decode(cursor);
        this.keyRange = keyRange == null ? null : KeyspaceRange.parse(keyRange);
        this.filters = new TreeMap<>(filters);
        if (this.limit < 1 || this.limit > MAX_LIMIT) {
            throw new FreshetException(ErrorCode.INVALID_PARAMETER, "limit must be from 1 to " + MAX_LIMIT);
        }
        if (this.cursor != null && this.cursor.fingerprint() != fingerprint()) {
            throw new FreshetException(ErrorCode.INVALID_PARAMETER, "the cursor belongs to another request")
                    .withHint("Repeat the relation, filters, keyRange, select and order of the first page.");
        }
    }

    public int limit() {
        return limit;
    }

    /** The options for this page: a later one is read at the time of the first. */
    public ReadOptions options(ReadOptions requested) {
        return cursor == null ? requested : requested.resumedAt(cursor.time());
    }

    /** The query for the page and one row more, which shows whether another page follows. */
    public Question question(Names names) {
        Target target = Target.find(names, relation);
        Filters where = new Filters();
        filters.forEach((name, values) -> {
            Field column =
                    target.column(name.startsWith(FILTER_PREFIX) ? name.substring(FILTER_PREFIX.length()) : name);
            values.forEach(value -> where.add(column, value));
        });
        if (keyRange != null) {
            keyRange.restrict(target.table(), where);
        }
        List<Object> parameters = new ArrayList<>(where.values());
        parameters.add(limit + 1);
        parameters.add(offset());
        return new Question(
                "SELECT " + columns(target) + " FROM "
                        + Quoting.name(target.table().name()) + where.clause()
                        + Ordering.clause(target, order, where.compared())
                        + " LIMIT $" + (parameters.size() - 1) + " OFFSET $" + parameters.size(),
                parameters);
    }

    /** The cursor for the page after this one, which was read at {@code time}. */
    public String next(long time) {
        return new PageCursor(time, offset() + limit, fingerprint()).encode();
    }

    private String columns(Target target) {
        if (select.equals("*")) {
            // To spell the columns out would name them, and an alias may skip a member for that.
            return select;
        }
        return Lists.split(select).stream()
                .flatMap(item -> item.equals("*") ? target.table().columns().stream() : Stream.of(target.column(item)))
                .map(column -> Quoting.identifier(column.name()))
                .distinct()
                .collect(Collectors.joining(", "));
    }

    private long offset() {
        return cursor == null ? 0 : cursor.offset();
    }

    /** The hashes of strings, lists and maps are specified, so every replica gets the same. */
    private int fingerprint() {
        String range = keyRange == null ? "" : keyRange.start() + "-" + keyRange.end();
        return List.of(relation, select, order, filters, range).hashCode();
    }
}
