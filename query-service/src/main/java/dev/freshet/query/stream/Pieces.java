package dev.freshet.query.stream;

import dev.freshet.columns.vector.Batch;
import dev.freshet.query.read.Answer;
import dev.freshet.service.problem.Problem;
import java.util.ArrayList;
import java.util.List;

/** A result as the pieces in which it is sent. Nothing is computed ahead of the piece that is asked for. */
public final class Pieces {
    private static final int LEAST_BYTES = 64 << 10;

    private final Slices slices;
    private final Encoding encoding;
    private boolean opened;
    private long rowCount;

    /** Bytes to send in order. */
    public record Piece(List<byte[]> parts, boolean last) {}

    public Pieces(Answer answer, Encoding encoding) {
        this.slices = new Slices(answer);
        this.encoding = encoding;
    }

    /** Computes rows, so it may take long, and fail as the query does. */
    public Piece next() {
        List<byte[]> parts = new ArrayList<>();
        if (!opened) {
            opened = true;
            parts.add(encoding.opening());
        }
        for (long length = 0; length < LEAST_BYTES; ) {
            if (!slices.hasNext()) {
                parts.add(encoding.closing(rowCount));
                return new Piece(parts, true);
            }
            Batch slice = slices.next();
            byte[] rows = encoding.rows(slice);
            parts.add(rows);
            rowCount += slice.size();
            length += rows.length;
        }
        return new Piece(parts, false);
    }

    /** The last piece of a result that cannot go on. */
    public Piece failure(Problem problem) {
        return new Piece(List.of(encoding.failure(problem)), true);
    }
}
