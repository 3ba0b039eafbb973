package dev.freshet.testkit.mysql;

import dev.freshet.testkit.Docker;
import dev.freshet.testkit.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A real MariaDB or MySQL server with a row binlog. Nothing is synced to disk. The variable {@code FRESHET_TEST_MYSQL_BIN}
 * chooses an installation. With no server, a test that asks for one is skipped, or fails if {@code CI=true}.
 */
public final class TestMysql implements AutoCloseable {
    private static final Map<String, String> SETTINGS = Map.of(
            "log_bin", "binlog",
            "binlog_format", "ROW",
            "server_id", "1",
            "sync_binlog", "0",
            "innodb_flush_log_at_trx_commit", "2",
            "performance_schema", "OFF",
            "max_connections", "400",
            "character_set_server", "utf8mb4",
            "skip_name_resolve", "ON");

    private static @Nullable TestMysql shared;

    private final MysqlServer server;
    private final boolean isShared;
    private final AtomicInteger databaseCount = new AtomicInteger();

    private TestMysql(MysqlServer server, boolean isShared) {
        this.server = server;
        this.isShared = isShared;
    }

    /**
     * This JVM's one server, which stops when the JVM does: a container where Docker answers, else the installed one. Users,
     * global settings and the binlog are common to all its databases.
     */
    public static synchronized TestMysql shared() {
        if (shared == null) {
            MysqlServer server = InstalledMysql.PROGRAMS == null && Docker.answers()
                    ? new MysqlContainer(options(Map.of()))
                    : installed(Map.of());
            Runtime.getRuntime().addShutdownHook(new Thread(server::close, "stop-test-mysql"));
            shared = new TestMysql(server, true);
        }
        return shared;
    }

    /**
     * A server of the caller's own, to be closed, with some settings changed. One with an empty value is left out. It is
     * always the installed server, since a container would come back from a restart on another port.
     */
    public static TestMysql start(Map<String, String> settings) {
        return new TestMysql(installed(settings), false);
    }

    /** Makes an empty database with a name of its own. */
    public MysqlDatabase newDatabase() {
        String name = "test_" + databaseCount.incrementAndGet();
        database("").execute("CREATE DATABASE " + name);
        return database(name);
    }

    /** A database that exists already. With an empty name, statements run in none. */
    public MysqlDatabase database(String name) {
        return new MysqlDatabase(server, name);
    }

    public boolean isMariadb() {
        return String.valueOf(database("").value("SELECT version()")).contains("MariaDB");
    }

    /** Stops a private server, keeping its data for {@link #restart()}. */
    public void stop() {
        own().end("TERM");
    }

    /** Ends a private server as a crash would. */
    public void kill() {
        own().end("KILL");
    }

    /** Stops a private server if it is running, and starts it again at the same address. */
    public void restart() {
        stop();
        try {
            own().start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Stops a private server and deletes its data. */
    @Override
    public void close() {
        own().close();
    }

    private static InstalledMysql installed(Map<String, String> settings) {
        Path program = InstalledMysql.find().orElseThrow(TestMysql::missing);
        try {
            return new InstalledMysql(program, options(settings));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static RuntimeException missing() {
        return Programs.missing(
                "this test needs mariadbd or mysqld, on the PATH or in the folder FRESHET_TEST_MYSQL_BIN");
    }

    private static List<String> options(Map<String, String> settings) {
        Map<String, String> all = new HashMap<>(SETTINGS);
        all.putAll(settings);
        return all.entrySet().stream()
                .filter(setting -> !setting.getValue().isEmpty())
                .map(setting -> "--" + setting.getKey() + "=" + setting.getValue())
                .toList();
    }

    private InstalledMysql own() {
        if (isShared) {
            throw new IllegalStateException("other tests use the shared server; take one from TestMysql.start");
        }
        return (InstalledMysql) server;
    }
}
