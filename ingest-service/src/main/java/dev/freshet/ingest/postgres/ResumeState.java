package dev.freshet.ingest.postgres;

import dev.freshet.ingest.postgres.table.Pin;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;

/**
 * What a session stores with its position.
 *
 * @param run as in a {@link Marker}
 * @param pins by mirror id
 */
record ResumeState(String run, Epoch epoch, Map<Long, Pin> pins) {
    /** An expression for the run: no restore or failover happens without a start of the server. */
    static final String RUN = "concat(extract(epoch FROM pg_postmaster_start_time()), '/', current_database())";

    private static final JsonMapper JSON = new JsonMapper();

    static ResumeState parse(String text) {
        return JSON.readValue(text, ResumeState.class);
    }

    String format() {
        return JSON.writeValueAsString(this);
    }
}
