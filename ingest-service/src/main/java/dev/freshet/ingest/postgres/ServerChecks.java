package dev.freshet.ingest.postgres;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.ingest.postgres.connection.Address;
import dev.freshet.ingest.postgres.connection.Sql;
import dev.freshet.ingest.postgres.snapshot.PostgresSnapshot;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Whether a server and a role can give us a change stream. */
final class ServerChecks {
    /** Amazon RDS has a role in place of the attribute. */
    private static final String MAY_REPLICATE = """
            SELECT EXISTS (SELECT FROM pg_roles WHERE (rolname = current_user AND (rolsuper OR rolreplication))
                                                   OR (rolname = 'rds_replication' AND pg_has_role(oid, 'USAGE')))""";

    /** Those of our snapshots are given back in a moment, and the source's own are among those it needs. */
    private static final String OTHERS_SLOTS = """
            SELECT count(*) FROM pg_replication_slots
            WHERE slot_name <> ? AND NOT (temporary AND starts_with(slot_name, 'freshet_'))""";

    private static final String OTHERS_SENDERS = """
            SELECT count(*) FROM pg_stat_replication
            WHERE NOT starts_with(application_name, ?)
              AND NOT EXISTS (SELECT FROM pg_replication_slots WHERE slot_name = ? AND active_pid = pid)""";

    /** One for the stream and one for a snapshot. */
    private static final int NEEDED = 2;

    private ServerChecks() {}

    /**
     * Throws at the first thing that is wrong.
     *
     * @param name of the source's slot, if the source exists
     * @param publishes whether the source makes its own publication
     */
    static void check(Sql sql, Address address, @Nullable String name, boolean publishes) throws SQLException {
        checkPrimary(sql, address);
        String level = sql.strings("SHOW wal_level").get(0);
        if (!level.equals("logical")) {
            throw setting(
                    address + " has wal_level = " + level + ", and Freshet needs logical", "wal_level", "logical");
        }
        String role = sql.strings("SELECT quote_ident(current_user)").get(0);
        if (!sql.test(MAY_REPLICATE)) {
            throw privilege("role " + role + " lacks the REPLICATION attribute", "ALTER ROLE " + role + " REPLICATION");
        }
        if (publishes && !sql.test("SELECT has_database_privilege(current_database(), 'CREATE')")) {
            String database =
                    sql.strings("SELECT quote_ident(current_database())").get(0);
            throw privilege(
                    "role " + role + " lacks CREATE on database " + database
                            + ", which making a publication needs, unless one is given WITH (publication = 'name')",
                    "GRANT CREATE ON DATABASE " + database + " TO " + role);
        }
        String slot = name == null ? "" : name;
        checkRoom(sql, "replication slots", "max_replication_slots", sql.number(OTHERS_SLOTS, slot));
        long senders = sql.number(OTHERS_SENDERS, Address.applicationName(PostgresSnapshot.PURPOSE), slot);
        checkRoom(sql, "WAL senders", "max_wal_senders", senders);
    }

    static void checkPrimary(Sql sql, Address address) throws SQLException {
        if (sql.test("SELECT pg_is_in_recovery()")) {
            throw new FreshetException(
                            ErrorCode.UPSTREAM_CONFIGURATION,
                            address + " is a standby, and Freshet follows only a primary")
                    .withHint("Give the URL of the primary.");
        }
    }

    private static void checkRoom(Sql sql, String what, String setting, long used) throws SQLException {
        long limit = sql.number("SELECT current_setting(?)::int", setting);
        if (used + NEEDED > limit) {
            throw setting(
                    "the upstream has too few free " + what + ": " + setting + " is " + limit + ", others use " + used
                            + ", and a source needs one for its stream and one while it takes a snapshot",
                    setting,
                    Long.toString(used + NEEDED));
        }
    }

    private static FreshetException setting(String detail, String setting, String value) {
        return new FreshetException(ErrorCode.UPSTREAM_CONFIGURATION, detail)
                .withHint("Run upstream: ALTER SYSTEM SET " + setting + " = " + value + "; then restart PostgreSQL.");
    }

    private static FreshetException privilege(String detail, String statement) {
        return new FreshetException(ErrorCode.UPSTREAM_PRIVILEGE, detail).withHint("Run upstream: " + statement + ";");
    }
}
