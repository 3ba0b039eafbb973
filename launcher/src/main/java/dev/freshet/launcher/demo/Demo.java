package dev.freshet.launcher.demo;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.embedded.EmbeddedPostgres;
import dev.freshet.embedded.Folders;
import dev.freshet.launcher.client.Client;
import dev.freshet.launcher.console.Terminal;
import dev.freshet.launcher.server.Lifetime;
import dev.freshet.launcher.server.Server;
import dev.freshet.service.settings.Role;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The demo's story, from an empty folder, through a schema change, to a view that changes until the user stops it. */
record Demo(Terminal terminal, Narrator narrator, Lifetime lifetime) {
    private static final String WATCHED = "SELECT * FROM revenue ORDER BY category";
    private static final Duration BETWEEN_FRAMES = Duration.ofMillis(200);
    private static final Duration BETWEEN_APPENDED_FRAMES = Duration.ofSeconds(1);
    private static final Duration BETWEEN_STEPS = Duration.ofSeconds(2);
    static final int USUAL_PORT = Role.ALL.defaultPort();

    private record TemporaryFolder(Path path) implements AutoCloseable {
        static TemporaryFolder create() {
            try {
                return new TemporaryFolder(Folders.createTemporary("freshet-demo-"));
            } catch (IOException e) {
                throw new FreshetException(
                        ErrorCode.INVALID_PARAMETER, "cannot make the temporary folder " + e.getMessage(), e);
            }
        }

        @Override
        public void close() throws IOException {
            Folders.delete(path);
        }
    }

    void run(@Nullable Integer chosenPort) {
        narrator.starting();
        Server.holdLogs();
        Path folder = lifetime.open(TemporaryFolder::create).path();
        EmbeddedPostgres database = lifetime.open(
                () -> EmbeddedPostgres.start(folder.resolve("shop"), Map.of("wal_level", "logical", "fsync", "off")));
        Shop shop = lifetime.open(() -> new Shop(database));
        shop.execute(resource("shop.sql"));
        Server server = Server.start(lifetime, settings(folder, chosenPort == null ? usualPortIfFree() : chosenPort));

        String shopUrl = database.url(EmbeddedPostgres.USER);
        String definitions =
                "CREATE SOURCE shop FROM POSTGRES '" + shopUrl + "' FOR ALL TABLES;\n" + resource("views.sql");
        Client client = new Client(server.url());
        client.run(definitions);
        narrator.ready(definitions.replace(":" + database.password() + "@", ":...@"), server.url(), shopUrl);
        try {
            watch(server, shop, client);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void watch(Server server, Shop shop, Client client) throws InterruptedException {
        // The count of reads begins once there is something to read.
        client.run(WATCHED);
        Traffic traffic = lifetime.open(() -> new Traffic(shop, client));
        Duration rest = terminal.interactive() ? BETWEEN_FRAMES : BETWEEN_APPENDED_FRAMES;
        long framesPerStep = BETWEEN_STEPS.dividedBy(rest);
        Deque<Step> steps = new ArrayDeque<>(Step.SCHEMA_CHANGE);
        // The loop ends when the output is closed, as by a pipe into head.
        for (long frames = 1; !terminal.out().checkError(); frames++) {
            // The user may drop the view, and may bring it back.
            narrator.frame(() -> client.run(WATCHED).table(), traffic.reads());
            server.awaitFailure(rest);
            if (frames % framesPerStep == 0 && !steps.isEmpty()) {
                takeNext(steps, shop, client);
            }
        }
    }

    private void takeNext(Deque<Step> steps, Shop shop, Client client) {
        Step step = steps.remove();
        // The user may have changed what the step needs.
        if (!narrator.step(Step.SCHEMA_CHANGE.size() - steps.size(), step, () -> step.take(shop, client))) {
            steps.clear();
        }
    }

    /** These override the user's variables, which may name a real store, and keep their properties files out. */
    private static Map<String, String> settings(Path folder, int port) {
        return Map.of(
                "freshet.demo",
                "true",
                "freshet.role",
                Role.ALL.toString(),
                "freshet.store",
                "",
                "freshet.blobs",
                "",
                "freshet.data-dir",
                folder.toString(),
                "freshet.host",
                EmbeddedPostgres.HOST,
                "freshet.port",
                Integer.toString(port),
                "spring.config.location",
                "optional:classpath:/",
                "logging.level.dev.freshet",
                "warn");
    }

    private static int usualPortIfFree() {
        try (ServerSocket probe = new ServerSocket(USUAL_PORT, 1, InetAddress.getLoopbackAddress())) {
            return probe.getLocalPort();
        } catch (IOException taken) {
            return 0;
        }
    }

    private static String resource(String name) {
        try (InputStream in = Objects.requireNonNull(Demo.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
