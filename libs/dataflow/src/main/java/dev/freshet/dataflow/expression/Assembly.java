package dev.freshet.dataflow.expression;

import dev.freshet.columns.type.Layout;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.dataflow.function.Sizes;
import org.jspecify.annotations.Nullable;

/** Puts one column together from parts that were each computed for some of its rows. A row left out is NULL. */
final class Assembly {
    private final Layout layout;
    private final @Nullable Column[] sources;
    private final int[] sourceRows;

    Assembly(Layout layout, int rowCount) {
        this.layout = layout;
        this.sources = new Column[rowCount];
        this.sourceRows = new int[rowCount];
    }

    void put(int row, Column source, int sourceRow) {
        sources[row] = source;
        sourceRows[row] = sourceRow;
    }

    Column build() {
        ColumnBuilder out = ColumnBuilder.of(layout, sources.length);
        for (int row = 0; row < sources.length; row++) {
            Sizes.checkColumn(out);
            Column source = sources[row];
            if (source == null) {
                out.appendNull();
            } else {
                out.append(source, sourceRows[row]);
            }
        }
        return out.build();
    }
}
