package dev.freshet.launcher.demo;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.embedded.EmbeddedPostgres;
import dev.freshet.embedded.Folders;
import dev.freshet.launcher.client.Client;
import dev.freshet.launcher.console.ErrorText;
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
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The demo's story, from an empty folder, through a schema change, to a view that changes until the user stops it. */
record Demo(Terminal terminal, Lifetime lifetime) {
    private static final String WATCHED = "SELECT * FROM revenue ORDER BY category";
    private static final Duration BETWEEN_FRAMES = Duration.ofMillis(200);
    private static final Duration BETWEEN_APPENDED_FRAMES = Duration.ofSeconds(1);
    private static final Duration BETWEEN_STEPS = Duration.ofSeconds(2);
    private static final int USUAL_PORT = Role.ALL.defaultPort();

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
        terminal.out().println("Starting a shop's PostgreSQL database, and Freshet beside it ...");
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
        terminal.out().println("\n" + definitions.replace(":" + database.password() + "@", ":...@"));
        Client client = new Client(server.url());
        client.run(definitions);
        terminal.out().println(suggestions(server.url(), shopUrl));
        try {
            watch(shop, client);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void watch(Shop shop, Client client) throws InterruptedException {
        // The count of reads begins once there is something to read.
        client.run(WATCHED);
        Traffic traffic = lifetime.open(() -> new Traffic(shop, client));
        Screen screen = new Screen(terminal);
        Duration rest = terminal.interactive() ? BETWEEN_FRAMES : BETWEEN_APPENDED_FRAMES;
        long framesPerStep = BETWEEN_STEPS.dividedBy(rest);
        Deque<Step> steps = new ArrayDeque<>(Step.SCHEMA_CHANGE);
        // The loop ends when the output is closed, as by a pipe into head.
        for (long frames = 1; !terminal.out().checkError(); frames++) {
            screen.show(frame(client, traffic));
            Thread.sleep(rest.toMillis());
            if (frames % framesPerStep == 0 && !steps.isEmpty()) {
                takeNext(steps, shop, client, screen);
            }
        }
    }

    private static void takeNext(Deque<Step> steps, Shop shop, Client client, Screen screen) {
        Step step = steps.remove();
        int total = Step.SCHEMA_CHANGE.size();
        List<String> lines = new ArrayList<>();
        lines.add("-- Schema change, " + (total - steps.size()) + " of " + total + ". " + step.title());
        lines.add(step.sql());
        try {
            lines.addAll(step.take(shop, client));
        } catch (FreshetException e) {
            // The user may have changed what the step needs.
            lines.add("-- The change stops here: " + ErrorText.oneLine(e));
            steps.clear();
        }
        screen.keep(lines);
    }

    private static List<String> frame(Client client, Traffic traffic) {
        List<String> frame = new ArrayList<>(List.of("Orders are coming in, and the view follows. Ctrl-C stops."));
        try {
            frame.addAll(client.run(WATCHED).table().lines());
        } catch (FreshetException e) {
            // The user may have dropped the view, and may bring it back.
            frame.add(ErrorText.oneLine(e));
        }
        frame.add(traffic.summary());
        return frame;
    }

    private static String suggestions(String url, String shopUrl) {
        String option = url.endsWith(":" + USUAL_PORT) ? "" : " --url " + url;
        return """
                Open the console at %1$s/ to see the pipeline live. In another terminal, try:

                  curl '%1$s/v1/relations/spending/rows?order=spent.desc&limit=3'
                  ./freshet sql%2$s 'SELECT country, sum(spent) FROM spending GROUP BY country'
                  ./freshet watch%2$s revenue
                  ./freshet status%2$s
                  psql %3$s \\
                    -c "UPDATE products SET price = price * 10 WHERE category = 'Tea'"
                """.formatted(url, option, shopUrl);
    }

    /** These override the user's variables, which may name a real store. */
    private static Map<String, String> settings(Path folder, int port) {
        return Map.of(
                "freshet.role",
                Role.ALL.toString(),
                "freshet.store",
                "",
                "freshet.data-dir",
                folder.toString(),
                "freshet.host",
                EmbeddedPostgres.HOST,
                "freshet.port",
                Integer.toString(port),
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
