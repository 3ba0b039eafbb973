package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.order.ValueOrder;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** For each group, the least or greatest value that it was shown; of equal ones, the first in exact order. */
final class Extremes {
    private final Type type;
    private final ValueOrder order;
    private final boolean greatest;
    private @Nullable Column[] columns = new Column[1];
    private int[] rows = new int[1];

    Extremes(Type type, ValueOrder order, boolean greatest) {
        this.type = type;
        this.order = order;
        this.greatest = greatest;
    }

    void show(Column values, int from, int to, int[] groups) {
        for (int row = from; row < to; row++) {
            int group = groups[row];
            if (!values.isNull(row) && beats(values, row, group)) {
                if (group >= rows.length) {
                    columns = Arrays.copyOf(columns, 2 * group);
                    rows = Arrays.copyOf(rows, 2 * group);
                }
                columns[group] = values;
                rows[group] = row;
            }
        }
    }

    /** NULL for a group that was shown no value. */
    Column build(int groupCount) {
        ColumnBuilder builder = ColumnBuilder.of(type.layout(), groupCount);
        for (int group = 0; group < groupCount; group++) {
            Column best = best(group);
            if (best == null) {
                builder.appendNull();
            } else {
                builder.append(best, rows[group]);
            }
        }
        return builder.build();
    }

    private boolean beats(Column values, int row, int group) {
        Column best = best(group);
        if (best == null) {
            return true;
        }
        int comparison = order.compare(values, row, best, rows[group]);
        return comparison == 0 ? values.compareExact(row, best, rows[group]) < 0 : greatest == comparison > 0;
    }

    private @Nullable Column best(int group) {
        return group < columns.length ? columns[group] : null;
    }
}
