package dev.freshet.ingest.kafka;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.ingest.kafka.client.Cursor;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * What a boundary stands for. A marker has the same form, with only cursors.
 *
 * @param cursors by topic
 * @param mirrors the ids of those that have all their records up to the cursors
 * @param halts by id, the mirrors that have missed records
 */
record ResumeState(String clusterId, Map<String, Cursor> cursors, List<Long> mirrors, Map<Long, Halt> halts) {
    static final ResumeState NONE = goal(Map.of());

    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .build();

    /** Why a mirror cannot go on. */
    record Halt(String topic, String reason) {
        FreshetException explain() {
            return new FreshetException(ErrorCode.UPSTREAM_CHANGED, reason)
                    .withHint(
                            "ALTER SOURCE ... RESYNC makes every subsource of the source equal to what its topic holds"
                                    + " now. To start only this topic anew, drop its subsources and make them again.");
        }
    }

    static ResumeState goal(Map<String, Cursor> cursors) {
        return new ResumeState("", cursors, List.of(), Map.of());
    }

    static ResumeState parse(String text) {
        return JSON.readValue(text, ResumeState.class);
    }

    String format() {
        return JSON.writeValueAsString(this);
    }

    /** Offsets compare only while the names mean the same topics. */
    String run() {
        return cursors.values().stream().map(Cursor::topicId).sorted().collect(Collectors.joining(","));
    }

    /** A topic that is not followed yet counts as reached, since its snapshot will be of a later moment. */
    boolean hasReached(Map<String, Cursor> goals) {
        return halts.values().stream().noneMatch(halt -> goals.containsKey(halt.topic()))
                && goals.entrySet().stream()
                        .allMatch(goal -> cursors.getOrDefault(goal.getKey(), goal.getValue())
                                .hasReached(goal.getValue()));
    }
}
