package dev.freshet.launcher.server;

import dev.freshet.catalog.CatalogApplication;
import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.embedded.EmbeddedPostgres;
import dev.freshet.gateway.GatewayApplication;
import dev.freshet.ingest.IngestApplication;
import dev.freshet.query.QueryApplication;
import dev.freshet.service.run.LogFormat;
import dev.freshet.service.run.ServiceRunner;
import dev.freshet.service.settings.Role;
import dev.freshet.transform.TransformApplication;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.context.ConfigurableApplicationContext;

/** A running role, with its embedded store if it has one. */
public final class Server {
    /** For large writes that are soon replaced, beside a few tiny rows that change at every commit. */
    private static final Map<String, String> STORE_SETTINGS = Map.of(
            // A page that a table grows by stays dirty in the kernel until its buffer is evicted. If many are
            // written back at once, every commit waits. So buffers are few, and the kernel's cache serves reads.
            "shared_buffers", "16MB",
            "backend_flush_after", "256kB",
            "wal_buffers", "32MB",
            "min_wal_size", "256MB",
            "max_wal_size", "2GB",
            "checkpoint_timeout", "15min",
            "autovacuum_naptime", "15s",
            "max_connections", "200",
            "jit", "off");

    private final Launch launch;
    private final String url;
    private final BlockingQueue<FreshetException> failure;

    private record Services(ConfigurableApplicationContext context) implements AutoCloseable {
        @Override
        public void close() {
            // A signal interrupts the command's thread, which may be the one that closes.
            boolean interrupted = Thread.interrupted();
            try {
                ServiceRunner.stop(context);
            } catch (InterruptedException e) {
                interrupted = true;
            }
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private Server(Launch launch, String url, BlockingQueue<FreshetException> failure) {
        this.launch = launch;
        this.url = url;
        this.failure = failure;
    }

    /** Returns once it listens. It stops with the lifetime: the services, their connections, then PostgreSQL. */
    public static Server start(Lifetime lifetime, Map<String, String> properties) {
        holdLogs();
        Launch launch = Launch.of(properties);
        Map<String, String> all = new LinkedHashMap<>(properties);
        all.put("spring.main.register-shutdown-hook", "false");
        all.put("logging.register-shutdown-hook", "false");
        BlockingQueue<FreshetException> failure = new ArrayBlockingQueue<>(1);
        lifetime.open(() -> new LostWork(failure::offer));
        if (launch.needsEmbeddedStore()) {
            Path folder = launch.settings().dataDirectory().resolve("store");
            EmbeddedPostgres store = lifetime.open(() -> EmbeddedPostgres.start(folder, STORE_SETTINGS));
            store.unexpectedExit()
                    .thenAccept(cause -> failure.offer(new FreshetException(ErrorCode.STORE_UNAVAILABLE, cause)));
            all.put("freshet.store", store.url(EmbeddedPostgres.USER));
            all.put("freshet.store-place", placeOf(folder));
        }
        String[] arguments = all.entrySet().stream()
                .map(property -> "--" + property.getKey() + "=" + property.getValue())
                .toArray(String[]::new);
        Role role = launch.role();
        int port = ServiceRunner.port(
                lifetime.open(() -> new Services(ServiceRunner.start(role, applicationOf(role), arguments)))
                        .context());
        String host = launch.settings().host();
        boolean bare = host.contains(":") && !host.startsWith("[");
        return new Server(
                launch,
                launch.security().tls().scheme() + "://" + (bare ? "[" + host + "]" : host) + ":" + port,
                failure);
    }

    /** Until Spring has set logging up, everything would be printed, down to the debug level. */
    public static void holdLogs() {
        LoggingSystem.get(Server.class.getClassLoader()).beforeInitialize();
    }

    public String url() {
        return url;
    }

    /** Says where it listens. A plain line would trip whoever reads its output as JSON. */
    void announce(PrintWriter out) {
        Role role = launch.role();
        String line = (role == Role.ALL ? "Freshet" : "Freshet's " + role + " service") + " is listening at " + url;
        if (launch.logFormat() == LogFormat.JSON) {
            LoggerFactory.getLogger(Server.class).info("{}", line);
        } else {
            out.println(line);
        }
    }

    /** Returns if the thread is interrupted. Throws if the embedded store ends, as nothing works without it, or if work is lost. */
    void awaitFailure() {
        try {
            throw failure.take();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Throws what {@link #awaitFailure} would, if that happens within a time. */
    public void awaitFailure(Duration time) throws InterruptedException {
        FreshetException failed = failure.poll(time.toMillis(), TimeUnit.MILLISECONDS);
        if (failed != null) {
            throw failed;
        }
    }

    /** What tells a folder from its copies, even from one at the same path. The store's port changes at every start. */
    private static String placeOf(Path folder) {
        try {
            boolean unix = folder.getFileSystem().supportedFileAttributeViews().contains("unix");
            return folder.toRealPath().toUri() + "#" + Files.getAttribute(folder, unix ? "unix:ino" : "creationTime");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Class<?> applicationOf(Role role) {
        return switch (role) {
            case ALL -> OneProcessApplication.class;
            case GATEWAY -> GatewayApplication.class;
            case QUERY -> QueryApplication.class;
            case CATALOG -> CatalogApplication.class;
            case INGEST -> IngestApplication.class;
            case TRANSFORM -> TransformApplication.class;
        };
    }
}
