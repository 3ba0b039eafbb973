package dev.freshet.launcher.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A subscriber's copy of a relation. It checks the order of the feed's lines as it takes them. */
public final class FeedCopy {
    private final Map<String, Integer> counts = new HashMap<>();
    private final List<JsonNode> pending = new ArrayList<>();
    private final List<List<String>> states = new ArrayList<>();
    private long time;

    /** The text of a list of a row's values, as {@link Churn} has it. */
    public static String rowText(JsonNode row) {
        return row.valueStream()
                .map(value -> value.isNull() ? null : value.asString())
                .toList()
                .toString();
    }

    /** Takes a line of any type but {@code error}. */
    public void take(String text) {
        JsonNode line = JsonMapper.shared().readTree(text);
        String type = line.get("type").asString();
        assertThat(type).as(text).isIn("columns", "change", "progress");
        if (type.equals("change")) {
            pending.add(line);
        } else if (type.equals("progress")) {
            advance(line.get("time").asLong());
        }
    }

    /** Drops what no progress line has covered, as when the connection is lost. */
    public void disconnect() {
        pending.clear();
    }

    /** Of the last progress line, or 0. */
    public long time() {
        return time;
    }

    /** The sorted rows at each progress line that followed changes. */
    public List<List<String>> states() {
        return states;
    }

    public List<String> rows() {
        return counts.entrySet().stream()
                .flatMap(entry -> Collections.nCopies(entry.getValue(), entry.getKey()).stream())
                .sorted()
                .toList();
    }

    private void advance(long progress) {
        assertThat(progress).isGreaterThanOrEqualTo(time);
        for (JsonNode change : pending) {
            assertThat(change.get("time").asLong()).isEqualTo(progress).isGreaterThan(time);
            counts.merge(rowText(change.get("row")), change.get("diff").asInt(), Integer::sum);
        }
        if (!pending.isEmpty()) {
            counts.values().removeIf(count -> count == 0);
            states.add(rows());
        }
        pending.clear();
        time = progress;
    }
}
