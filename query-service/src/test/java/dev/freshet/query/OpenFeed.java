package dev.freshet.query;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A client of the changes route. Each read waits for the server. */
final class OpenFeed implements AutoCloseable {
    private final Stream<String> body;
    private final Iterator<String> lines;

    /** Opens a relation's feed, as in {@code orders?after=1}. */
    OpenFeed(String target) {
        body = ServedStore.stream(path(target));
        lines = body.iterator();
    }

    static String path(String target) {
        return "/v1/relations/" + target.replaceFirst("\\?|$", "/changes?");
    }

    JsonNode next() {
        return JsonMapper.shared().readTree(lines.next());
    }

    /** The lines up to the progress line that covers a time, or to the end. Each is brief, and progress is left out. */
    List<String> through(long time) {
        List<String> seen = new ArrayList<>();
        while (lines.hasNext()) {
            JsonNode line = next();
            if (!line.get("type").asString().equals("progress")) {
                seen.add(brief(line));
            } else if (line.get("time").asLong() >= time) {
                break;
            }
        }
        return seen;
    }

    /** The lines before the error that ends the feed go to {@code before}. */
    JsonNode error(List<String> before) {
        JsonNode line = next();
        for (; !line.get("type").asString().equals("error"); line = next()) {
            if (!line.get("type").asString().equals("progress")) {
                before.add(brief(line));
            }
        }
        assertThat(lines).isExhausted();
        return line;
    }

    /** All of a feed that ends by itself. */
    static List<String> all(String target) {
        try (OpenFeed feed = new OpenFeed(target)) {
            return feed.through(Long.MAX_VALUE);
        }
    }

    private static String brief(JsonNode line) {
        return switch (line.get("type").asString()) {
            case "change" ->
                String.format("%+d ", line.get("diff").asLong())
                        + line.get("row")
                                .valueStream()
                                .map(value -> value.isNull() ? "null" : value.asString())
                                .collect(Collectors.joining(" "));
            case "columns" ->
                line.get("columns")
                        .valueStream()
                        .map(column -> column.get("name").asString() + " "
                                + column.get("type").asString())
                        .collect(Collectors.joining(", "));
            default -> line.toString();
        };
    }

    @Override
    public void close() {
        body.close();
    }
}
