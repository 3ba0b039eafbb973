package dev.freshet.query.stream;

import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.NumericColumn;
import dev.freshet.query.read.Answer;
import java.math.BigDecimal;
import java.util.Iterator;
import java.util.List;

/** A result's rows with each copy written out, in batches of a bounded size: a row may have a billion copies, or be huge. */
final class Slices {
    /** A slice ends with the row that takes it to this size. */
    private static final int SLICE_BYTES = 128 << 10;

    private final Iterator<Batch> batches;
    private final int rowOverheadBytes;
    private Batch batch = Batch.inserting(List.of(), 0);
    private int row;
    private long copiesTaken;

    Slices(Answer answer) {
        batches = answer.rows();
        // NDJSON may repeat the columns' names in every row.
        rowOverheadBytes = answer.columns().stream()
                .mapToInt(column -> Long.BYTES + column.name().length())
                .sum();
    }

    boolean hasNext() {
        while (row == batch.size() && batches.hasNext()) {
            batch = batches.next();
            row = 0;
        }
        return row < batch.size();
    }

    Batch next() {
        int[] rows = new int[Batch.TARGET_ROWS];
        int count = 0;
        long bytes = 0;
        while (row < batch.size() && count < rows.length && bytes < SLICE_BYTES) {
            rows[count++] = row;
            bytes += bytesOfRow();
            if (++copiesTaken >= batch.diff(row)) {
                copiesTaken = 0;
                row++;
            }
        }
        return batch.gather(rows, count);
    }

    private long bytesOfRow() {
        long bytes = rowOverheadBytes;
        for (int index = 0; index < batch.width(); index++) {
            Column column = batch.column(index);
            if (column instanceof BytesColumn values) {
                bytes += values.length(row);
            } else if (column instanceof NumericColumn numbers
                    && !numbers.isNull(row)
                    && numbers.scales()[row] == NumericColumn.WIDE) {
                BigDecimal number = numbers.copyDecimal(row);
                bytes += Math.max(number.precision(), number.scale());
            }
        }
        return bytes;
    }
}
