package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.ColumnBuilder;

/** {@code string_agg}, in which each value but the first comes after its own row's delimiter. */
final class StringListing extends Listing {
    @Override
    boolean skipsNulls() {
        return true;
    }

    @Override
    void appendOfRows(Batch rows, ColumnBuilder out) {
        checkSize(rows);
        BytesColumn.Builder text = (BytesColumn.Builder) out;
        BytesColumn values = (BytesColumn) rows.column(0);
        BytesColumn delimiters = (BytesColumn) rows.column(1);
        for (int row = 0; row < rows.size(); row++) {
            for (long copy = 0; copy < rows.diff(row); copy++) {
                if ((row > 0 || copy > 0) && !delimiters.isNull(row)) {
                    text.write(delimiters.bytes(), delimiters.start(row), delimiters.end(row));
                }
                text.write(values.bytes(), values.start(row), values.end(row));
            }
        }
        text.endValue();
    }
}
