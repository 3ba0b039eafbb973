package dev.freshet.query.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.value.JsonText;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.query.read.Answer;
import dev.freshet.query.rows.RowJson;
import dev.freshet.query.rows.ValueFormat;
import dev.freshet.query.stream.Pieces.Piece;
import dev.freshet.service.limits.Limits;
import dev.freshet.service.limits.Quota;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.LongFunction;

/**
 * A response's JSON, written straight from columns. It is complete before any of it is sent, so that a row's error can
 * still be the response's status. It is kept in pieces, so that growing copies little.
 */
final class JsonBody {
    private static final int PIECE_BYTES = 256 << 10;
    private static final int FIRST_BYTES = 512;

    private final long largestBytes;
    private final Quota.Share heap;
    private final Deque<byte[]> pieces = new ArrayDeque<>();
    private BytesColumn.Builder out = new BytesColumn.Builder(1);
    private long length;
    private boolean more;

    JsonBody(long largestBytes, Quota.Share heap) {
        this.largestBytes = largestBytes;
        this.heap = heap;
        out.reserveBytes(FIRST_BYTES);
    }

    /** A {@link SqlResult}. */
    JsonBody table(Answer answer, ValueFormat format) {
        out.writeAscii("{\"columns\":[");
        String opening = "{";
        for (Field column : answer.columns()) {
            out.writeAscii(opening + "\"name\":");
            writeString(column.name(), out);
            out.writeAscii(",\"type\":");
            writeString(column.type().toString(), out);
            out.write((byte) '}');
            opening = ",{";
        }
        out.writeAscii("],");
        writeRows(answer, RowJson.array(answer.columns(), format), "[]", Long.MAX_VALUE);
        return finish(answer);
    }

    /** A {@link RowsPage} of the first {@code limit} rows, with the cursor that {@code next} gives for its time if there are more. */
    JsonBody page(Answer answer, ValueFormat format, int limit, LongFunction<String> next) {
        out.write((byte) '{');
        more = writeRows(answer, RowJson.object(answer.columns(), format), "{}", limit);
        out.writeAscii(more ? ",\"next\":\"" + next.apply(answer.time()) + "\"" : ",\"next\":null");
        return finish(answer);
    }

    /** Whether this is a page that another follows. */
    boolean hasNext() {
        return more;
    }

    long length() {
        return length;
    }

    /** Gives the next piece, and forgets it. */
    Piece take() {
        return new Piece(List.of(pieces.remove()), pieces.isEmpty());
    }

    /**
     * Returns whether there were more rows than {@code limit}.
     *
     * @param brackets the two characters around a row
     */
    private boolean writeRows(Answer answer, RowJson json, String brackets, long limit) {
        long count = 0;
        out.writeAscii("\"rows\":[");
        while (count <= limit && answer.rows().hasNext()) {
            Batch batch = answer.rows().next();
            Column[] columns = json.shown(batch);
            for (int row = 0; row < batch.size(); row++) {
                for (long copy = 0; copy < batch.diff(row) && count++ < limit; copy++) {
                    if (count > 1) {
                        out.write((byte) ',');
                    }
                    out.write((byte) brackets.charAt(0));
                    json.write(columns, row, out);
                    out.write((byte) brackets.charAt(1));
                    if (out.byteCount() >= PIECE_BYTES) {
                        endPiece();
                    }
                }
            }
        }
        out.write((byte) ']');
        return count > limit;
    }

    private JsonBody finish(Answer answer) {
        out.writeAscii(",\"time\":" + answer.time() + ",\"notices\":[");
        String separator = "";
        for (String notice : answer.notices()) {
            out.writeAscii(separator);
            writeString(notice, out);
            separator = ",";
        }
        out.writeAscii("]}");
        endPiece();
        return this;
    }

    private void endPiece() {
        length += out.byteCount();
        if (length > largestBytes) {
            throw new FreshetException(ErrorCode.TOO_LARGE, "the result is larger than " + Limits.spell(largestBytes))
                    .withHint("Ask for fewer rows or columns, or for a stream with Accept: application/x-ndjson.");
        }
        if (length >= PIECE_BYTES) {
            // Small results take no share, so that large ones never stand in the way of lookups.
            heap.resize(length);
        }
        out.endValue();
        BytesColumn piece = out.build();
        pieces.add(piece.end(0) == piece.bytes().length ? piece.bytes() : Arrays.copyOf(piece.bytes(), piece.end(0)));
        out = new BytesColumn.Builder(1);
    }

    private static void writeString(String text, BytesColumn.Builder out) {
        byte[] bytes = text.getBytes(UTF_8);
        JsonText.writeString(bytes, 0, bytes.length, out);
    }
}
