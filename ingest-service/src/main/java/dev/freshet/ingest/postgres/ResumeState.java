package dev.freshet.ingest.postgres;

import dev.freshet.ingest.postgres.connection.Sql;
import dev.freshet.ingest.postgres.table.Pin;
import java.sql.SQLException;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;

/**
 * What a session stores with its position.
 *
 * @param pins by mirror id
 */
record ResumeState(History history, Map<Long, Pin> pins) {
    private static final JsonMapper JSON = new JsonMapper();

    /** Which WAL a position belongs to. A restore or a failover gives another. */
    record History(long systemIdentifier, long timeline) {
        static History read(Sql sql) throws SQLException {
            // The control file learns of a new timeline only at a checkpoint; the WAL file's name has it at once.
            return sql.one(
                    "SELECT system_identifier, left(pg_walfile_name(pg_current_wal_lsn()), 8) FROM pg_control_system()",
                    row -> new History(row.getLong(1), Long.parseLong(row.getString(2), 16)));
        }
    }

    static ResumeState parse(String text) {
        return JSON.readValue(text, ResumeState.class);
    }

    String format() {
        return JSON.writeValueAsString(this);
    }
}
