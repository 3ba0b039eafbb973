package dev.freshet.query.rows;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.query.read.Question;
import dev.freshet.sql.bind.Names;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A request for a relation's rows as a stream: all that are selected, unless it has a limit. */
public record ExportRequest(
        Selection selection,
        @Nullable String order,
        @Nullable Long limit) {
    public ExportRequest {
        if (limit != null && limit < 1) {
            throw new FreshetException(ErrorCode.INVALID_PARAMETER, "limit must be at least 1");
        }
    }

    /** It sorts only if an order or a limit asks for that, since a sort may have to hold every row. */
    public Question question(Names names) {
        Target target = Target.find(names, selection);
        Filters where = Filters.withParameters();
        String sql = selection.sql(target, where);
        if (order != null || limit != null) {
            sql += Ordering.clause(target, Objects.requireNonNullElse(order, ""), where.compared());
        }
        return new Question(limit == null ? sql : sql + " LIMIT " + limit, where.values());
    }
}
