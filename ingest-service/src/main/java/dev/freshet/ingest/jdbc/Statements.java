package dev.freshet.ingest.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Blocking statements on a {@link JdbcLink}'s connection. It must not leave the link's thread. */
public class Statements {
    /** Reads the current row. */
    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    protected final Connection connection;

    public Statements(Connection connection) {
        this.connection = connection;
    }

    public void execute(String statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(statements);
        }
    }

    public <T> List<T> list(String query, RowReader<T> reader, Object... parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(query)) {
            for (int index = 0; index < parameters.length; index++) {
                statement.setObject(index + 1, parameters[index]);
            }
            try (ResultSet rows = statement.executeQuery()) {
                List<T> read = new ArrayList<>();
                while (rows.next()) {
                    read.add(reader.read(rows));
                }
                return read;
            }
        }
    }

    /** The first row of a query that always has one. */
    public <T> T one(String query, RowReader<T> reader, Object... parameters) throws SQLException {
        return list(query, reader, parameters).get(0);
    }

    public List<String> strings(String query, Object... parameters) throws SQLException {
        return list(query, row -> row.getString(1), parameters);
    }

    public long number(String query, Object... parameters) throws SQLException {
        return one(query, row -> row.getLong(1), parameters);
    }

    public boolean test(String query, Object... parameters) throws SQLException {
        return one(query, row -> row.getBoolean(1), parameters);
    }
}
