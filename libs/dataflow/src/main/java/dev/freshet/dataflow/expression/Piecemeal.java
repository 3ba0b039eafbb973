package dev.freshet.dataflow.expression;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Evaluates whole expressions over one batch. Where the values along the way are too large for so many rows at once, it
 * takes fewer at a time, so that only the final values need room together.
 */
final class Piecemeal {
    /** What the results that came in pieces may take, beyond a multiple of the input's size. */
    private static final long MAX_RESULT_BYTES = 256L << 20;

    private static final int SHRINK_FACTOR = 8;

    private final Batch input;
    private long resultBytes;

    Piecemeal(Batch input) {
        this.input = input;
    }

    /** A value for each row of the scope. */
    Column evaluate(Node node, Scope scope) {
        List<Column> pieces = new ArrayList<>();
        int stride = scope.rowCount();
        int done = 0;
        do {
            int count = Math.min(stride, scope.rowCount() - done);
            Column piece;
            try {
                if (count == scope.rowCount()) {
                    return node.evaluateEachRow(scope);
                }
                int[] rows = IntStream.range(done, done + count).toArray();
                Scope part = scope.select(rows, count);
                piece = node.evaluateEachRow(part);
                scope.adoptFailures(part, rows);
            } catch (FreshetException failure) {
                if (failure.code() != ErrorCode.TOO_LARGE || count == 1) {
                    throw failure;
                }
                stride = Math.max(1, count / SHRINK_FACTOR);
                continue;
            }
            weigh(piece);
            pieces.add(piece);
            done += count;
        } while (done < scope.rowCount());
        return Column.join(pieces);
    }

    private void weigh(Column piece) {
        resultBytes += piece.retainedBytes();
        if (resultBytes > MAX_RESULT_BYTES + 2 * input.retainedBytes()) {
            throw new FreshetException(
                            ErrorCode.TOO_LARGE,
                            "the values computed for " + input.size() + " rows take more than "
                                    + (MAX_RESULT_BYTES >> 20) + " MB")
                    .withHint("Compute smaller values, or compute them for fewer rows.");
        }
    }
}
