package dev.freshet.columns.sort;

import dev.freshet.columns.error.RowError;
import java.util.ArrayList;
import java.util.List;

/** What changes in a collection at one time: its rows, and beside them its {@link RowError}s. */
public record Delta(Run rows, Run errors) {
    public static final RowOrder ERROR_ORDER = RowOrder.of(RowError.TYPES, List.of());

    private static final Run NO_ERRORS = Run.empty(ERROR_ORDER);

    public Delta {
        ERROR_ORDER.check(errors);
    }

    public static Delta empty(RowOrder order) {
        return of(Run.empty(order));
    }

    /** A change of rows alone. */
    public static Delta of(Run rows) {
        return new Delta(rows, NO_ERRORS);
    }

    /** The sum of deltas whose rows have one order. */
    public static Delta merge(RowOrder order, List<Delta> deltas) {
        List<Run> rows = new ArrayList<>(deltas.size());
        List<Run> errors = new ArrayList<>(deltas.size());
        for (Delta delta : deltas) {
            rows.add(delta.rows);
            errors.add(delta.errors);
        }
        return new Delta(Run.merge(order, rows), Run.merge(ERROR_ORDER, errors));
    }

    public boolean isEmpty() {
        return rows.isEmpty() && errors.isEmpty();
    }

    /** How many entries it has, errors included. */
    public long updateCount() {
        return rows.size() + errors.size();
    }

    public Delta negate() {
        return new Delta(rows.negate(), errors.negate());
    }
}
