package dev.freshet.testkit;

import java.sql.SQLException;
import java.util.Objects;

/** The server refused a statement, or could not be reached. */
public final class UncheckedSqlException extends RuntimeException {
    private final String sqlState;

    public UncheckedSqlException(SQLException cause) {
        super(cause.getMessage(), cause);
        this.sqlState = Objects.requireNonNullElse(cause.getSQLState(), "");
    }

    /** The five-character code, such as {@code 22012} for a division by zero. */
    public String sqlState() {
        return sqlState;
    }
}
