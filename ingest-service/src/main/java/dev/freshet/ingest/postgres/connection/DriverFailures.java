package dev.freshet.ingest.postgres.connection;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.ingest.jdbc.Causes;
import io.r2dbc.spi.R2dbcException;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.util.Set;
import java.util.regex.Pattern;
import javax.net.ssl.SSLHandshakeException;

/** Turns what the drivers throw into failures that say what to do. */
public final class DriverFailures {
    private static final String UNKNOWN_DATABASE = "3D000";
    private static final String INVALID_BYTES = "22021";
    private static final String UNTRANSLATABLE = "22P05";

    /** The drivers have no class for a server without TLS, nor pgjdbc for a wrong name. */
    private static final Pattern NO_TLS = Pattern.compile("does not support SSL|support for SSL|could not be verified");

    private DriverFailures() {}

    /** It holds also for a failure that has been explained. */
    public static boolean isUnknownDatabase(Throwable failure) {
        return sqlState(failure).equals(UNKNOWN_DATABASE);
    }

    /** Whether the server could not send a value as UTF-8. It holds also for a failure that has been explained. */
    public static boolean isUnreadableText(Throwable failure) {
        return Set.of(INVALID_BYTES, UNTRANSLATABLE).contains(sqlState(failure));
    }

    public static FreshetException explain(Address address, Throwable failure) {
        if (failure instanceof FreshetException explained) {
            return explained;
        }
        String message = Causes.message(failure);
        String state = sqlState(failure);
        String role = "role \"" + address.user() + "\"";
        // A driver that is asked for a password and has none gives up without a state of the server's.
        if (state.equals("28P01") || (state.equals("08004") && message.contains("password"))) {
            return new FreshetException(
                            ErrorCode.UPSTREAM_AUTHENTICATION,
                            address.hasPassword()
                                    ? address + " refused the password of " + role
                                    : address + " asks for the password of " + role + ", and none was given")
                    .withHint(
                            "Check the role's name, and give its password in the URL or WITH (password = SECRET name).");
        }
        if (Causes.include(failure, SSLHandshakeException.class)
                || Causes.include(failure, CertificateException.class)
                || NO_TLS.matcher(message).find()) {
            return new FreshetException(ErrorCode.UPSTREAM_UNREACHABLE, "TLS with " + address + " failed: " + message)
                    .withHint(
                            "The server needs ssl = on. To be verified, its certificate must come from an authority in the "
                                    + "URL's sslrootcert, and for verify-full it must name the URL's host.");
        }
        return switch (state) {
            case INVALID_BYTES, UNTRANSLATABLE ->
                new FreshetException(
                                ErrorCode.UPSTREAM_CONFIGURATION,
                                "database \"" + address.database() + "\" holds text that cannot be read as UTF-8: "
                                        + message,
                                failure)
                        .withHint(
                                "Correct the value upstream. A database with the encoding SQL_ASCII must hold valid UTF-8.");
            case "28000" ->
                new FreshetException(
                                ErrorCode.UPSTREAM_AUTHENTICATION, address + " does not admit " + role + ": " + message)
                        .withHint(
                                "The role must exist with LOGIN, and pg_hba.conf must admit it from Freshet's address.");
            case UNKNOWN_DATABASE ->
                new FreshetException(
                                ErrorCode.UPSTREAM_CONFIGURATION,
                                "database \"" + address.database() + "\" does not exist at " + address,
                                failure)
                        .withHint("Name the database after the last slash of the URL. To list them: "
                                + "SELECT datname FROM pg_database;");
            case "42501" ->
                new FreshetException(ErrorCode.UPSTREAM_PRIVILEGE, address + " refused " + role + ": " + message)
                        .withHint(
                                "The role needs REPLICATION, CONNECT and CREATE on the database, and to own the tables.");
            case "53300" ->
                new FreshetException(ErrorCode.UPSTREAM_CONFIGURATION, address + " has no free connection: " + message)
                        .withHint("Raise the limit that it names, such as max_connections or max_wal_senders.");
            case "53400" ->
                new FreshetException(ErrorCode.UPSTREAM_CONFIGURATION, address + " is at a limit: " + message)
                        .withHint("Raise max_replication_slots, or drop a slot that is not used.");
            default ->
                state.isEmpty() || state.startsWith("08") || state.startsWith("57P")
                        ? new FreshetException(
                                        ErrorCode.UPSTREAM_UNREACHABLE,
                                        "cannot reach PostgreSQL at " + address + ": " + message)
                                .withHint("Check the host, port and sslmode, that the server is running, "
                                        + "and that its listen_addresses and firewall admit Freshet.")
                        : new FreshetException(
                                ErrorCode.UPSTREAM_CONFIGURATION, "PostgreSQL at " + address + " says: " + message);
        };
    }

    private static String sqlState(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SQLException jdbc && jdbc.getSQLState() != null) {
                return jdbc.getSQLState();
            }
            if (cause instanceof R2dbcException reactive && reactive.getSqlState() != null) {
                return reactive.getSqlState();
            }
        }
        return "";
    }
}
