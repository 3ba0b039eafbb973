package dev.freshet.testkit;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A real PostgreSQL server with logical decoding and password authentication. Text sorts by code point and letter
 * case follows Unicode. Nothing is synced to disk. The variable {@code FRESHET_TEST_PG_BIN} chooses another installation.
 */
public final class TestPostgres implements AutoCloseable {
    private static final Map<String, String> SETTINGS = Map.of(
            "wal_level", "logical",
            "max_replication_slots", "200",
            "max_wal_senders", "100",
            "max_connections", "400",
            "fsync", "off",
            "full_page_writes", "off",
            "jit", "off",
            "timezone", "UTC");

    private static @Nullable TestPostgres shared;

    private final Server server;
    private final boolean isShared;
    private final AtomicInteger databaseCount = new AtomicInteger();
    private final IdleConnection idle = new IdleConnection();
    private volatile int majorVersion;

    private TestPostgres(Server server, boolean isShared) {
        this.server = server;
        this.isShared = isShared;
    }

    /**
     * This JVM's one server, which stops when the JVM does: a container where Docker answers, else the embedded
     * binaries. Roles and the names of slots are common to all its databases.
     */
    public static synchronized TestPostgres shared() {
        if (shared == null) {
            Server server = LocalServer.PROGRAMS == null && Docker.answers()
                    ? new ContainerServer(SETTINGS)
                    : new LocalServer(SETTINGS);
            Runtime.getRuntime().addShutdownHook(new Thread(server::close, "stop-test-postgres"));
            shared = new TestPostgres(server, true);
        }
        return shared;
    }

    /**
     * A server of the caller's own, to be closed, with some settings changed, such as {@code wal_level=replica}. It
     * always runs the embedded binaries, since a container would come back from a restart on another port.
     */
    public static TestPostgres start(Map<String, String> settings) {
        Map<String, String> all = new HashMap<>(SETTINGS);
        all.putAll(settings);
        return new TestPostgres(new LocalServer(all), false);
    }

    /** Makes an empty database with a name of its own. */
    public TestDatabase newDatabase() {
        return newDatabase("");
    }

    /** Makes one with options of {@code CREATE DATABASE}. */
    public TestDatabase newDatabase(String options) {
        String name = "test_" + databaseCount.incrementAndGet();
        // Copying files keeps the template's pages out of the log that every slot has to decode. 14 has no other way.
        String strategy = majorVersion() >= 15 ? " STRATEGY file_copy " : " ";
        maintenance().execute("CREATE DATABASE " + name + " TEMPLATE template0" + strategy + options);
        return new TestDatabase(server, idle, name);
    }

    public int majorVersion() {
        if (majorVersion == 0) {
            majorVersion = Integer.parseInt(String.valueOf(maintenance().value("SHOW server_version_num"))) / 10_000;
        }
        return majorVersion;
    }

    /** Stops a private server, keeping its data for {@link #restart()}. */
    public void stop() {
        own().stop();
        idle.discard();
    }

    /** Stops a private server if it is running, and starts it again at the same address. */
    public void restart() {
        stop();
        own().restart();
    }

    /** Stops a private server and deletes its data. */
    @Override
    public void close() {
        own().close();
        idle.discard();
    }

    private TestDatabase maintenance() {
        return new TestDatabase(server, idle, "postgres");
    }

    private LocalServer own() {
        if (isShared) {
            throw new IllegalStateException("other tests use the shared server; take one from TestPostgres.start");
        }
        return (LocalServer) server;
    }
}
