package dev.freshet.query.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.query.read.Answer;
import dev.freshet.query.rows.RowJson;
import dev.freshet.query.rows.ValueFormat;
import dev.freshet.service.problem.Problem;
import java.nio.ByteBuffer;
import java.util.List;
import tools.jackson.databind.json.JsonMapper;

/** A {@code columns} line, a {@code row} line for each row, and an {@code end} or an {@code error} line. */
public final class NdjsonEncoding implements Encoding {
    @JsonPropertyOrder({"type", "time", "columns", "notices"})
    private record ColumnsLine(String type, long time, List<NamedType> columns, List<String> notices) {}

    private record NamedType(String name, String type) {}

    private record EndLine(String type, long rowCount) {}

    private record ErrorLine(String type, Problem problem) {}

    private final ColumnsLine columns;
    private final RowJson json;
    private final byte[] before;
    private final byte[] after;

    private NdjsonEncoding(Answer answer, RowJson json, char opening, char closing) {
        List<NamedType> described = answer.columns().stream()
                .map(column -> new NamedType(column.name(), column.type().toString()))
                .toList();
        this.columns = new ColumnsLine("columns", answer.time(), described, answer.notices());
        this.json = json;
        this.before = ("{\"type\":\"row\",\"row\":" + opening).getBytes(UTF_8);
        this.after = (closing + "}\n").getBytes(UTF_8);
    }

    /** Each row is an array, since a query's columns may share a name. */
    public static Encoding arrays(Answer answer, ValueFormat format) {
        return new NdjsonEncoding(answer, RowJson.array(answer.columns(), format), '[', ']');
    }

    public static Encoding objects(Answer answer, ValueFormat format) {
        return new NdjsonEncoding(answer, RowJson.object(answer.columns(), format), '{', '}');
    }

    @Override
    public byte[] opening() {
        return line(columns);
    }

    @Override
    public byte[] rows(Batch batch) {
        BytesColumn rows = (BytesColumn) json.render(batch).column(0);
        ByteBuffer lines = ByteBuffer.allocate(rows.start(rows.size()) + rows.size() * (before.length + after.length));
        for (int row = 0; row < rows.size(); row++) {
            lines.put(before)
                    .put(rows.bytes(), rows.start(row), rows.length(row))
                    .put(after);
        }
        return lines.array();
    }

    @Override
    public byte[] closing(long rowCount) {
        return line(new EndLine("end", rowCount));
    }

    @Override
    public byte[] failure(Problem problem) {
        return line(new ErrorLine("error", problem));
    }

    private static byte[] line(Object value) {
        return (JsonMapper.shared().writeValueAsString(value) + "\n").getBytes(UTF_8);
    }
}
