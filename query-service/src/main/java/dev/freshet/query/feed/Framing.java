package dev.freshet.query.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Field;
import dev.freshet.service.problem.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** What stands around each line of a feed, and the lines that hold no row. */
public enum Framing {
    NDJSON("", "\n"),
    EVENTS("data: ", "\n\n");

    @JsonPropertyOrder({"type", "time", "columns", "key"})
    private record ColumnsLine(String type, long time, List<NamedType> columns, List<String> key) {}

    private record NamedType(String name, String type) {}

    @JsonInclude(JsonInclude.Include.NON_NULL)
    private record ErrorLine(String type, @Nullable Long time, Problem problem) {}

    private final String before;
    private final String after;

    Framing(String before, String after) {
        this.before = before;
        this.after = after;
    }

    byte[] columns(long time, List<Field> columns, List<String> key) {
        List<NamedType> described = columns.stream()
                .map(column -> new NamedType(column.name(), column.type().toString()))
                .toList();
        return line(new ColumnsLine("columns", time, described, key));
    }

    byte[] progress(long time) {
        String id = this == EVENTS ? "id: " + time + "\n" : "";
        return (id + before + "{\"type\":\"progress\",\"time\":" + time + "}" + after).getBytes(UTF_8);
    }

    /** The time is where to resume, if there is such a place. */
    byte[] error(@Nullable Long time, FreshetException failure) {
        return line(new ErrorLine("error", time, Problem.of(failure)));
    }

    /** What stands before a change's diff. */
    byte[] changeOpening(long time) {
        return (before + "{\"type\":\"change\",\"time\":" + time + ",\"diff\":").getBytes(UTF_8);
    }

    /** What stands after a change's last value. */
    byte[] changeClosing() {
        return ("}}" + after).getBytes(UTF_8);
    }

    private byte[] line(Object value) {
        return (before + JsonMapper.shared().writeValueAsString(value) + after).getBytes(UTF_8);
    }
}
