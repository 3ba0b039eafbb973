package dev.freshet.store.database;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.UUID;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.postgresql.ds.PGSimpleDataSource;

/** Checks that a database can be a store, and brings its schema up to this version. */
public final class Migration {
    /** The number of the last migration. */
    private static final int VERSION = 1;

    private static final int OLDEST_POSTGRES = 14;
    private static final long LOCK_KEY = 0x66_72_65_73_68_65_74L; // "freshet"

    private Migration() {}

    /** Returns the store's identity. It blocks. */
    public static UUID run(PostgresUrl url) {
        try (Connection connection = DriverManager.getConnection(url.jdbcUrl(), url.jdbcProperties());
                Statement statement = connection.createStatement()) {
            checkServer(url, statement);
            // Loading Flyway takes about a second, which a start with nothing to migrate need not spend.
            if (version(statement) < VERSION) {
                // Flyway's own lock does not cover creating the schema. This one ends with the connection.
                statement.execute("SELECT pg_advisory_lock(" + LOCK_KEY + ")");
                if (version(statement) < VERSION) {
                    migrate(url);
                }
            }
            int version = version(statement);
            if (version > VERSION) {
                throw new FreshetException(
                                ErrorCode.UNSUPPORTED,
                                "the store at " + url + " was written by a newer Freshet: its schema has version "
                                        + version + ", and this one knows up to " + VERSION)
                        .withHint("Run the newer Freshet, or restore a backup from before the upgrade.");
            }
            return UUID.fromString(value(statement, "SELECT id FROM freshet.identity"));
        } catch (SQLException failure) {
            throw Failures.unavailable(url, failure.getSQLState(), failure);
        }
    }

    private static void checkServer(PostgresUrl url, Statement statement) throws SQLException {
        int major = Integer.parseInt(value(statement, "SHOW server_version_num")) / 10_000;
        if (major < OLDEST_POSTGRES) {
            throw new FreshetException(ErrorCode.UNSUPPORTED, "the store at " + url + " is PostgreSQL " + major)
                    .withHint("Use PostgreSQL " + OLDEST_POSTGRES + " or later.");
        }
        String encoding = value(statement, "SHOW server_encoding");
        if (!encoding.equals("UTF8")) {
            throw new FreshetException(ErrorCode.UNSUPPORTED, "the store at " + url + " has the encoding " + encoding)
                    .withHint("Make its database with CREATE DATABASE ... ENCODING 'UTF8' TEMPLATE template0.");
        }
    }

    private static int version(Statement statement) throws SQLException {
        String tables = "SELECT count(*) FROM pg_tables WHERE (schemaname, tablename) = ('freshet', 'schema_history')";
        if (value(statement, tables).equals("0")) {
            return 0;
        }
        return Integer.parseInt(
                value(statement, "SELECT coalesce(max(version::int), 0) FROM freshet.schema_history WHERE success"));
    }

    private static void migrate(PostgresUrl url) throws SQLException {
        PGSimpleDataSource source = new PGSimpleDataSource();
        source.setUrl(url.jdbcUrl());
        Properties properties = url.jdbcProperties();
        for (String name : properties.stringPropertyNames()) {
            source.setProperty(name, properties.getProperty(name));
        }
        source.setOptions("-c synchronous_commit=on");
        try {
            Flyway.configure(Migration.class.getClassLoader())
                    .dataSource(source)
                    .schemas("freshet")
                    .table("schema_history")
                    .locations("classpath:dev/freshet/store/migration")
                    .failOnMissingLocations(true)
                    .load()
                    .migrate();
        } catch (FlywayException failure) {
            throw new FreshetException(
                            ErrorCode.STORE_UNAVAILABLE,
                            "cannot set up the store at " + url + ": " + Failures.rootMessage(failure),
                            failure)
                    .withHint("Its role needs CREATE on the database, and the schema freshet must hold nothing else.");
        }
    }

    private static String value(Statement statement, String sql) throws SQLException {
        try (ResultSet result = statement.executeQuery(sql)) {
            result.next();
            return result.getString(1);
        }
    }
}
