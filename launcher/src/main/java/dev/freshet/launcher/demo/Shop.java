package dev.freshet.launcher.demo;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.embedded.EmbeddedPostgres;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** The shop's own application, which writes to its database and knows nothing of Freshet. */
final class Shop implements AutoCloseable {
    private final Connection connection;

    Shop(EmbeddedPostgres database) {
        String url = "jdbc:postgresql://" + EmbeddedPostgres.HOST + ":" + database.port() + "/" + EmbeddedPostgres.USER;
        try {
            connection = DriverManager.getConnection(url, EmbeddedPostgres.USER, database.password());
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    void execute(String sql) {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    private static FreshetException failure(SQLException cause) {
        return new FreshetException(
                ErrorCode.UPSTREAM_UNREACHABLE, "the shop's database failed: " + cause.getMessage(), cause);
    }
}
