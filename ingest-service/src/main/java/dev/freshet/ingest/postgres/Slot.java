package dev.freshet.ingest.postgres;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.ingest.postgres.connection.Sql;
import java.sql.SQLException;
import java.util.Optional;

/** A source's lasting replication slot. */
final class Slot {
    private static final int TERMINATE_WAIT_MILLIS = 10_000;
    private static final int TAKE_OVER_ATTEMPTS = 5;

    /** The lock's first key, which sets it apart from the application's: "Frsh". */
    private static final int LOCK_SPACE = 0x46727368;

    private static final String END_LOCK_HOLDER = """
            SELECT pg_terminate_backend(pid, ?) FROM pg_locks
            WHERE locktype = 'advisory' AND granted AND classid = ?::oid AND objid = ?::oid AND objsubid = 2
              AND database = (SELECT oid FROM pg_database WHERE datname = current_database())""";

    /** Snapshots' slots have our name and a suffix. */
    private static final String END_USERS = """
            SELECT pg_terminate_backend(active_pid, ?) FROM pg_replication_slots
            WHERE active AND (slot_name = ? OR starts_with(slot_name, ? || '_'))""";

    private static final String STATE = """
            SELECT (confirmed_flush_lsn - '0/0')::int8, wal_status IS DISTINCT FROM 'lost'
            FROM pg_replication_slots WHERE slot_name = ? AND database = current_database()""";

    /**
     * A slot that exists.
     *
     * @param usable false once the server has removed WAL that it needs
     */
    record State(long confirmedPosition, boolean usable) {}

    private final Sql sql;
    private final String name;

    Slot(Sql sql, String name) {
        this.sql = sql;
        this.name = name;
    }

    /** Takes the source's lock for as long as this connection lasts, and ends whatever else uses its slots. */
    void takeOver() throws SQLException {
        int key = name.hashCode() & Integer.MAX_VALUE;
        for (int attempt = 1; !sql.test("SELECT pg_try_advisory_lock(?, ?)", LOCK_SPACE, key); attempt++) {
            if (attempt == TAKE_OVER_ATTEMPTS) {
                throw new FreshetException(ErrorCode.NOT_READY, "an earlier connection still holds the slot " + name);
            }
            sql.strings(END_LOCK_HOLDER, TERMINATE_WAIT_MILLIS, LOCK_SPACE, key);
        }
        sql.strings(END_USERS, TERMINATE_WAIT_MILLIS, name, name);
    }

    Optional<State> state() throws SQLException {
        return sql.list(STATE, row -> new State(row.getLong(1), row.getBoolean(2)), name).stream()
                .findAny();
    }

    /** Waits for every open transaction that has written, then returns the slot's first position. */
    long create() throws SQLException {
        return sql.number("SELECT (lsn - '0/0')::int8 FROM pg_create_logical_replication_slot(?, 'pgoutput')", name);
    }

    void drop() throws SQLException {
        sql.strings("SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE slot_name = ?", name);
    }
}
