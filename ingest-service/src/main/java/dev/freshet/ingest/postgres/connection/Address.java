package dev.freshet.ingest.postgres.connection;

import dev.freshet.ingest.upstream.Endpoint;
import dev.freshet.service.work.DroppedErrors;
import dev.freshet.store.database.PostgresUrl;
import io.r2dbc.postgresql.PostgresqlConnectionConfiguration;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.postgresql.PGProperty;

/** A database to connect to, and the settings of every connection to it. */
public final class Address {
    static final int OLDEST_VERSION = 14;

    private static final int CONNECT_TIMEOUTS_PER_SILENCE = 3;

    /** Whatever the database or the role has set. Both drivers ask for UTF8 themselves. */
    private static final Map<String, String> SETTINGS = Map.ofEntries(
            Map.entry("timezone", "UTC"),
            Map.entry("datestyle", "ISO, MDY"),
            Map.entry("intervalstyle", "postgres"),
            Map.entry("bytea_output", "hex"),
            Map.entry("extra_float_digits", "3"),
            Map.entry("search_path", "pg_catalog"),
            Map.entry("quote_all_identifiers", "off"),
            Map.entry("standard_conforming_strings", "on"),
            Map.entry("statement_timeout", "0"),
            Map.entry("lock_timeout", "0"),
            Map.entry("idle_in_transaction_session_timeout", "0"),
            Map.entry("idle_session_timeout", "0"),
            Map.entry("default_transaction_isolation", "read committed"),
            Map.entry("default_transaction_read_only", "off"),
            // A policy then gives an error instead of fewer rows.
            Map.entry("row_security", "off"),
            // Only flushed commits are streamed, and ours need not wait for a standby.
            Map.entry("synchronous_commit", "local"),
            // If we vanish, the server lets go of our locks and snapshots within a minute.
            Map.entry("tcp_keepalives_idle", "30"),
            Map.entry("tcp_keepalives_interval", "10"),
            Map.entry("tcp_keepalives_count", "3"),
            // A snapshot's range is read by one process, from its own blocks only.
            Map.entry("enable_tidscan", "on"),
            Map.entry("max_parallel_workers_per_gather", "0"),
            // The check before each append takes longer to plan than to run.
            Map.entry("plan_cache_mode", "force_generic_plan"),
            Map.entry("jit", "off"));

    static {
        DroppedErrors.install();
    }

    private final PostgresUrl url;

    public Address(Endpoint endpoint) {
        // Given no password at all, pgjdbc would try those in this process's own password file.
        url = PostgresUrl.parse(endpoint.url()).withPassword(Objects.requireNonNullElse(endpoint.password(), ""));
    }

    String user() {
        return url.user();
    }

    String database() {
        return url.database();
    }

    boolean hasPassword() {
        return !"".equals(url.password());
    }

    /** The host and port. */
    @Override
    public String toString() {
        return url.address();
    }

    /** How long an answer that is due may take before the connection counts as lost. */
    public Duration silence() {
        return Duration.ofSeconds((long) url.connectTimeoutSeconds() * CONNECT_TIMEOUTS_PER_SILENCE);
    }

    /** The forced settings that a server of this major version knows. */
    Map<String, String> settings(int majorVersion) {
        Map<String, String> settings = new HashMap<>(SETTINGS);
        settings.put("wal_sender_timeout", Long.toString(silence().toMillis()));
        if (majorVersion >= 17) {
            settings.put("transaction_timeout", "0");
        }
        return settings;
    }

    /** The configuration of an R2DBC connection to a server of at least this major version. */
    public PostgresqlConnectionConfiguration.Builder reactive(String purpose, int majorVersion) {
        return url.r2dbc()
                .applicationName(applicationName(purpose))
                .timeZone("UTC")
                .options(settings(majorVersion));
    }

    Connection connect(String purpose, boolean replication) throws SQLException {
        Properties properties = url.jdbcProperties();
        PGProperty.APPLICATION_NAME.set(properties, applicationName(purpose));
        PGProperty.ASSUME_MIN_SERVER_VERSION.set(properties, "10");
        // Ends a login at a port where something accepts and never answers.
        PGProperty.SOCKET_TIMEOUT.set(properties, PGProperty.CONNECT_TIMEOUT.getInt(properties));
        if (replication) {
            PGProperty.REPLICATION.set(properties, "database");
            PGProperty.PREFER_QUERY_MODE.set(properties, "simple");
        }
        return DriverManager.getConnection(url.jdbcUrl(), properties);
    }

    public static String applicationName(String purpose) {
        return "freshet " + purpose;
    }
}
