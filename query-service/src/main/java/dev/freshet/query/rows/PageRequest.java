package dev.freshet.query.rows;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.query.read.Question;
import dev.freshet.query.read.ReadOptions;
import dev.freshet.sql.bind.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A request for one page of a relation's rows. */
public final class PageRequest {
    private static final int DEFAULT_LIMIT = 1_000;
    private static final int MAX_LIMIT = 100_000;

    private final Selection selection;
    private final String order;
    private final int limit;
    private final @Nullable PageCursor cursor;

    public PageRequest(Selection selection, @Nullable String order, @Nullable Integer limit, @Nullable String cursor) {
        this.selection = selection;
        this.order = Objects.requireNonNullElse(order, "");
        this.limit = Objects.requireNonNullElse(limit, DEFAULT_LIMIT);
        this.cursor = cursor == null ? null : PageCursor.decode(cursor);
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

    public boolean isFirst() {
        return cursor == null;
    }

    /** The options for this page: a later one is read at the time of the first. */
    public ReadOptions options(ReadOptions requested) {
        return cursor == null ? requested : requested.resumedAt(cursor.time());
    }

    /** The query for the page and one row more, which shows whether another page follows. */
    public Question question(Names names) {
        Target target = Target.find(names, selection);
        Filters where = Filters.withParameters();
        String all = selection.sql(target, where);
        List<Object> parameters = new ArrayList<>(where.values());
        parameters.add(limit + 1);
        parameters.add(offset());
        return new Question(
                all
                        + Ordering.clause(target, order, where.compared())
                        + " LIMIT $" + (parameters.size() - 1) + " OFFSET $" + parameters.size(),
                parameters);
    }

    /** The cursor for the page after this one, which was read at {@code time}. */
    public String next(long time) {
        return new PageCursor(time, offset() + limit, fingerprint()).encode();
    }

    private long offset() {
        return cursor == null ? 0 : cursor.offset();
    }

    /** The hashes of strings, lists and maps are specified, so every replica gets the same. */
    private int fingerprint() {
        KeyspaceRange keyRange = selection.keyRange();
        String range = keyRange == null ? "" : keyRange.start() + "-" + keyRange.end();
        return List.of(selection.relation(), selection.select(), order, selection.filters(), range)
                .hashCode();
    }
}
