package dev.freshet.ingest.mysql.stream;

import tools.jackson.databind.json.JsonMapper;

/**
 * What is stored with a boundary's position.
 *
 * @param run see {@link dev.freshet.ingest.upstream.Marker#run()}
 * @param fileDigest of the format event of the position's file
 * @param oldestPrepared where the oldest XA transaction begins whose outcome is open; 0 if there is none
 */
public record ResumeState(String run, long fileDigest, long oldestPrepared) {
    private static final JsonMapper JSON = JsonMapper.builder().build();

    public static ResumeState parse(String text) {
        return JSON.readValue(text, ResumeState.class);
    }

    String format() {
        return JSON.writeValueAsString(this);
    }
}
