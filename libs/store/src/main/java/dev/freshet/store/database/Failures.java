package dev.freshet.store.database;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import io.r2dbc.postgresql.api.PostgresqlException;
import io.r2dbc.spi.R2dbcException;
import java.io.IOException;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Sorts the drivers' failures into the kinds that callers tell apart. */
public final class Failures {
    /** Connection, rollback, resources, operator intervention, I/O, a server that is a standby, a lock. */
    private static final List<String> TRANSIENT_STATES = List.of("08", "40", "53", "57", "58", "25006", "55P03");

    private Failures() {}

    static RuntimeException translate(PostgresUrl url, Throwable failure) {
        String state = failure instanceof R2dbcException refusal ? refusal.getSqlState() : null;
        if ("FRLEA".equals(state)) {
            return new LeaseLostException(rootMessage(failure));
        }
        if ("FRCON".equals(state)) {
            return new ConflictException(rootMessage(failure));
        }
        if (isTransient(failure) || endsSession(failure)) {
            return unavailable(url, state, failure);
        }
        return new FreshetException(
                ErrorCode.INTERNAL, "the store refused a statement: " + rootMessage(failure), failure);
    }

    /** As when the server turns a connection away, whatever its reason. */
    private static boolean endsSession(Throwable failure) {
        return failure instanceof PostgresqlException refusal
                && "FATAL".equals(refusal.getErrorDetails().getSeverityNonLocalized());
    }

    static boolean isTransient(Throwable failure) {
        if (failure instanceof R2dbcException refusal) {
            String state = refusal.getSqlState();
            return state == null || state.isEmpty() || TRANSIENT_STATES.stream().anyMatch(state::startsWith);
        }
        return failure instanceof IOException
                || failure instanceof TimeoutException
                || (failure.getCause() != null && isTransient(failure.getCause()));
    }

    static FreshetException unavailable(PostgresUrl url, @Nullable String state, Throwable failure) {
        String hint = switch (state == null ? "" : state) {
            case "28P01", "08004" -> "Check the user and the password in the store's URL.";
            case "28000" -> "Check the user in the store's URL, and the server's pg_hba.conf.";
            case "3D000" -> "Create the database, or correct its name in the store's URL.";
            case "42501" -> "Connect as the role that owns the schema freshet.";
            case "53100" -> "Free some space on the store's disk.";
            default -> "Check that PostgreSQL is running at " + url.address() + " and accepts connections.";
        };
        return new FreshetException(
                        ErrorCode.STORE_UNAVAILABLE,
                        "cannot use the store at " + url + ": " + rootMessage(failure),
                        failure)
                .withHint(hint);
    }

    public static String rootMessage(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        if (root instanceof UnknownHostException) {
            return "unknown host";
        }
        if (root instanceof TimeoutException) {
            return "it did not answer in time";
        }
        return Objects.requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
    }
}
