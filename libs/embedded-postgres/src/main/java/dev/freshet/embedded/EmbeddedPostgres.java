package dev.freshet.embedded;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A running PostgreSQL server on loopback: durable, with password authentication, and private to its folder. */
public final class EmbeddedPostgres implements AutoCloseable {
    public static final String HOST = "127.0.0.1";
    /** The superuser, and the name of the database that a new server has. */
    public static final String USER = "postgres";

    private static final int PORT_ATTEMPTS = 5;
    private static final Map<String, String> DEFAULTS = Map.of(
            "listen_addresses", HOST,
            "unix_socket_directories", "",
            "fsync", "on",
            "synchronous_commit", "on",
            "log_checkpoints", "off",
            // A failed statement may hold a secret, or megabytes of data.
            "log_min_error_statement", "panic");

    private final FolderLock lock;
    private final Postmaster postmaster;
    private final int port;
    private final String password;
    private final AtomicBoolean closed = new AtomicBoolean();

    private EmbeddedPostgres(FolderLock lock, Postmaster postmaster, int port, String password) {
        this.lock = lock;
        this.postmaster = postmaster;
        this.port = port;
        this.password = password;
    }

    /**
     * Starts the server in {@code folder}, making both if need be, and returns once it takes connections.
     *
     * @param settings PostgreSQL's settings, which override the defaults; without {@code port}, a free one is used
     * @throws EmbeddedPostgresException if it cannot start, in which case nothing is left running
     */
    public static EmbeddedPostgres start(Path folder, Map<String, String> settings) {
        return start(folder, settings, Account.FOR_ROOT);
    }

    /** Runs an installed PostgreSQL, version 14 or later, whose programs are in {@code home}'s folder {@code bin}. */
    public static EmbeddedPostgres startInstalled(Path home, Path folder, Map<String, String> settings) {
        return start(folder, settings, Account.FOR_ROOT, new Binaries(home));
    }

    static EmbeddedPostgres start(Path folder, Map<String, String> settings, List<Account> forRoot) {
        return start(folder, settings, forRoot, null);
    }

    private static EmbeddedPostgres start(
            Path folder, Map<String, String> settings, List<Account> forRoot, @Nullable Binaries installed) {
        try {
            Folders.create(folder.toAbsolutePath(), "rwx--x--x");
            Path real = folder.toRealPath();
            FolderLock lock = FolderLock.acquire(real);
            try {
                int userId = Account.currentUserId();
                Binaries binaries = installed == null ? Binaries.install(userId, real) : installed;
                Account account = Account.choose(userId, forRoot, binaries, real);
                return start(lock, new Cluster(real, binaries, account), settings);
            } catch (IOException | InterruptedException | RuntimeException e) {
                lock.close();
                throw e;
            }
        } catch (IOException e) {
            throw new EmbeddedPostgresException("Cannot keep a database in " + folder + ": " + explain(e) + ".", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new EmbeddedPostgresException("Interrupted while PostgreSQL was starting.", e);
        }
    }

    private static EmbeddedPostgres start(FolderLock lock, Cluster cluster, Map<String, String> overrides)
            throws IOException, InterruptedException {
        Map<String, String> settings = new TreeMap<>(DEFAULTS);
        settings.putAll(overrides);
        Postmaster.stopLeftover(cluster.data());
        String password = cluster.prepare(!"off".equals(settings.get("fsync")));
        String fixedPort = overrides.get("port");
        for (int attempt = 1; ; attempt++) {
            int port = fixedPort == null ? freePort() : Integer.parseInt(fixedPort);
            settings.put("port", Integer.toString(port));
            try {
                return new EmbeddedPostgres(lock, Postmaster.start(cluster, settings), port, password);
            } catch (EmbeddedPostgresException e) {
                // Another program can take the port between our look and PostgreSQL's bind.
                boolean portTaken = String.valueOf(e.getMessage()).contains("could not bind");
                if (!portTaken || fixedPort != null || attempt == PORT_ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    public int port() {
        return port;
    }

    public String password() {
        return password;
    }

    /** The superuser's {@code postgresql://} URL for a database, password included. */
    public String url(String database) {
        return "postgresql://" + USER + ":" + password + "@" + HOST + ":" + port + "/" + database;
    }

    /** Completes, with a sentence that quotes the server's log, only if the server ends before {@link #close()}. */
    public CompletionStage<String> unexpectedExit() {
        return postmaster
                .onExit()
                .thenCompose(ended ->
                        closed.get() ? new CompletableFuture<>() : CompletableFuture.completedFuture(describeExit()));
    }

    /** Ends every session, and returns once the server's processes are gone. */
    @Override
    public synchronized void close() {
        if (closed.getAndSet(true)) {
            return;
        }
        boolean interrupted = Thread.interrupted();
        try (lock) {
            postmaster.stop();
        } catch (IOException e) {
            throw new EmbeddedPostgresException("Cannot stop PostgreSQL: " + explain(e) + ".", e);
        } catch (InterruptedException e) {
            interrupted = true;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private String describeExit() {
        try {
            return "The embedded PostgreSQL has stopped; its log says: " + postmaster.quoteLog();
        } catch (IOException e) {
            return "The embedded PostgreSQL has stopped, and its log cannot be read: " + explain(e) + ".";
        }
    }

    static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private static String explain(IOException failure) {
        if (failure instanceof AccessDeniedException denied) {
            return "permission denied for " + denied.getFile();
        }
        if (failure instanceof FileAlreadyExistsException exists) {
            return exists.getFile() + " is not a folder";
        }
        return String.valueOf(failure.getMessage());
    }
}
