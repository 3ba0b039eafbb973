package dev.freshet.ingest.mysql.connection;

import com.github.shyiko.mysql.binlog.network.ServerException;
import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.ingest.jdbc.Causes;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLPeerUnverifiedException;

/** Turns what the driver and the binlog client throw into failures that say what to do. */
public final class MysqlFailures {
    /** The driver has no code for a server without TLS. */
    static final String NO_TLS = "ssl not enabled in the server";

    public static final int DATABASE_DENIED = 1044;
    public static final int NO_SUCH_DATABASE = 1049;
    public static final int TABLE_DENIED = 1142;
    public static final int COLUMN_DENIED = 1143;
    public static final int NO_SUCH_TABLE = 1146;
    public static final int LOCK_TIMEOUT = 1205;
    public static final int DEADLOCK = 1213;
    public static final int BINLOG_UNREADABLE = 1236;
    public static final int READ_ONLY = 1290;

    private static final int TOO_MANY_CONNECTIONS = 1040;
    private static final int LOGIN_DENIED = 1045;
    private static final int SHUTTING_DOWN = 1053;
    private static final int HOST_BLOCKED = 1129;
    private static final int HOST_DENIED = 1130;
    private static final int TOO_MANY_FOR_USER = 1203;
    private static final int USER_LIMIT = 1226;
    private static final int PRIVILEGE_MISSING = 1227;
    private static final int NO_SUCH_LOGIN_METHOD = 1251;
    private static final int TABLE_REDEFINED = 1412;
    private static final int LOGIN_DENIED_WITHOUT_PASSWORD = 1698;
    private static final int PASSWORD_MUST_CHANGE = 1820;
    private static final int PASSWORD_EXPIRED = 1862;
    private static final int KILLED = 1927;
    private static final int MYSQL_ACCOUNT_LOCKED = 3118;
    private static final int TLS_REQUIRED = 3159;
    private static final int MARIADB_ACCOUNT_LOCKED = 4151;

    private MysqlFailures() {}

    public static FreshetException explain(MysqlAddress address, Throwable failure) {
        if (failure instanceof FreshetException explained) {
            return explained;
        }
        String message = Causes.message(failure).replaceFirst("^\\(conn=-?\\d+\\) ", "");
        String user = "user \"" + address.user() + "\"";
        if (isOfTls(failure, message)) {
            return new FreshetException(ErrorCode.UPSTREAM_UNREACHABLE, "TLS with " + address + " failed: " + message)
                    .withHint(
                            "The server needs ssl_cert and ssl_key. To be verified, its certificate must come from an "
                                    + "authority in the URL's sslrootcert, and for verify-full it must name the URL's host.");
        }
        return switch (code(failure)) {
            case LOGIN_DENIED, LOGIN_DENIED_WITHOUT_PASSWORD ->
                new FreshetException(
                                ErrorCode.UPSTREAM_AUTHENTICATION,
                                address + " refused " + user
                                        + (address.hasPassword() ? "" : ", who has no password here") + ": " + message)
                        .withHint(
                                "Give the password in the URL or WITH (password = SECRET name). The account must exist "
                                        + "for Freshet's host, and if it requires TLS, sslmode must not be disable.");
            case HOST_BLOCKED,
                    HOST_DENIED,
                    PASSWORD_MUST_CHANGE,
                    PASSWORD_EXPIRED,
                    MYSQL_ACCOUNT_LOCKED,
                    MARIADB_ACCOUNT_LOCKED,
                    TLS_REQUIRED ->
                new FreshetException(
                        ErrorCode.UPSTREAM_AUTHENTICATION, address + " does not admit " + user + ": " + message);
            case NO_SUCH_LOGIN_METHOD ->
                new FreshetException(
                                ErrorCode.UPSTREAM_AUTHENTICATION,
                                user + " logs in to " + address + " in a way that Freshet lacks")
                        .withHint("Give the account a password of mysql_native_password or caching_sha2_password.");
            case DATABASE_DENIED, TABLE_DENIED, COLUMN_DENIED, PRIVILEGE_MISSING ->
                new FreshetException(ErrorCode.UPSTREAM_PRIVILEGE, address + " refused " + user + ": " + message)
                        .withHint("The account needs REPLICATION SLAVE and REPLICATION CLIENT on *.*, SELECT on the "
                                + "tables, and LOCK TABLES on their database.");
            case TOO_MANY_CONNECTIONS, TOO_MANY_FOR_USER, USER_LIMIT ->
                new FreshetException(ErrorCode.UPSTREAM_CONFIGURATION, address + " is at a limit: " + message)
                        .withHint("Raise max_connections, or the account's own limit.");
            case LOCK_TIMEOUT, DEADLOCK, TABLE_REDEFINED ->
                new FreshetException(
                                ErrorCode.NOT_READY,
                                "a table at " + address + " is locked or being altered: " + message)
                        .withHint("Try again when that has ended. SHOW PROCESSLIST names it.");
            case 0, SHUTTING_DOWN, KILLED ->
                new FreshetException(
                                ErrorCode.UPSTREAM_UNREACHABLE, "cannot reach MySQL at " + address + ": " + message)
                        .withHint("Check the host, port and sslmode, that the server is running, "
                                + "and that its bind_address and firewall admit Freshet.");
            default ->
                new FreshetException(ErrorCode.UPSTREAM_CONFIGURATION, "MySQL at " + address + " says: " + message);
        };
    }

    private static boolean isOfTls(Throwable failure, String message) {
        return Causes.include(failure, SSLHandshakeException.class)
                || Causes.include(failure, SSLPeerUnverifiedException.class)
                || Causes.include(failure, CertificateException.class)
                || message.contains(NO_TLS)
                || message.contains("SSL hostname verification failed");
    }

    /** The server's number for an error, or 0 if the server has said nothing. */
    public static int code(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SQLException jdbc && jdbc.getErrorCode() > 0) {
                return jdbc.getErrorCode();
            }
            if (cause instanceof ServerException stream) {
                return stream.getErrorCode();
            }
        }
        return 0;
    }
}
