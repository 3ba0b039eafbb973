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
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.springframework.core.io.buffer.DataBufferFactory;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpResponse;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * A response's JSON, written straight from columns. It is complete before any of it is sent, so that a row's error can
 * still be the response's status. It is kept in pieces, so that growing copies little.
 */
final class JsonBody {
    static final int MAX_BYTES = 64 << 20;

    private static final int PIECE_BYTES = 256 << 10;
    private static final int FIRST_BYTES = 512;

    private final List<ByteBuffer> pieces = new ArrayList<>();
    private BytesColumn.Builder out = new BytesColumn.Builder(1);
    private long length;
    private boolean more;

    private JsonBody() {
        out.reserveBytes(FIRST_BYTES);
    }

    /** A {@link SqlResult}. */
    static JsonBody table(Answer answer, ValueFormat format) {
        JsonBody body = new JsonBody();
        body.out.writeAscii("{\"columns\":[");
        String opening = "{";
        for (Field column : answer.columns()) {
            body.out.writeAscii(opening + "\"name\":");
            writeString(column.name(), body.out);
            body.out.writeAscii(",\"type\":");
            writeString(column.type().toString(), body.out);
            body.out.write((byte) '}');
            opening = ",{";
        }
        body.out.writeAscii("],");
        body.writeRows(answer, RowJson.array(answer.columns(), format), "[]", Long.MAX_VALUE);
        return body.finish(answer);
    }

    /** A {@link RowsPage} of the first {@code limit} rows, with {@code next} if there are more. */
    static JsonBody page(Answer answer, ValueFormat format, int limit, String next) {
        JsonBody body = new JsonBody();
        body.out.write((byte) '{');
        body.more = body.writeRows(answer, RowJson.object(answer.columns(), format), "{}", limit);
        body.out.writeAscii(body.more ? ",\"next\":\"" + next + "\"" : ",\"next\":null");
        return body.finish(answer);
    }

    /** Whether this is a page that another follows. */
    boolean hasNext() {
        return more;
    }

    List<ByteBuffer> pieces() {
        return pieces;
    }

    Mono<Void> send(ServerHttpResponse response) {
        response.getHeaders().setContentType(MediaType.APPLICATION_JSON);
        response.getHeaders().setContentLength(length);
        DataBufferFactory buffers = response.bufferFactory();
        // Given a Mono, the server sends the headers and the body in one write.
        return response.writeWith(
                pieces.size() == 1
                        ? Mono.just(buffers.wrap(pieces.get(0)))
                        : Flux.fromIterable(pieces).map(buffers::wrap));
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
        if (length > MAX_BYTES) {
            throw new FreshetException(ErrorCode.TOO_LARGE, "the result is larger than " + (MAX_BYTES >> 20) + " MB")
                    .withHint("Ask for fewer rows or columns, or page through /v1/relations/{name}/rows.");
        }
        out.endValue();
        BytesColumn piece = out.build();
        pieces.add(ByteBuffer.wrap(piece.bytes(), 0, piece.end(0)));
        out = new BytesColumn.Builder(1);
    }

    private static void writeString(String text, BytesColumn.Builder out) {
        byte[] bytes = text.getBytes(UTF_8);
        JsonText.writeString(bytes, 0, bytes.length, out);
    }
}
