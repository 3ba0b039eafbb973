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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The demo's story, from an empty folder to a view that changes until the user stops it. */
record Demo(Terminal terminal, Lifetime lifetime) {
    private static final String WATCHED = "SELECT * FROM revenue ORDER BY category";
    private static final long MILLIS_BETWEEN_ORDERS = 200;
    private static final int ORDERS_PER_APPENDED_FRAME = 5;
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
        Screen screen = new Screen(terminal);
        // The loop ends when the output is closed, as by a pipe into head.
        for (long order = 0; !terminal.out().checkError(); order++) {
            if (terminal.interactive() || order % ORDERS_PER_APPENDED_FRAME == 0) {
                screen.show(frame(client));
            }
            shop.execute("CALL trade()");
            Thread.sleep(MILLIS_BETWEEN_ORDERS);
        }
    }

    private static List<String> frame(Client client) {
        List<String> frame = new ArrayList<>(List.of("Orders are coming in, and the view follows. Ctrl-C stops."));
        try {
            frame.addAll(client.run(WATCHED).table().lines());
        } catch (FreshetException e) {
            // The user may have dropped the view, and may bring it back.
            frame.add(ErrorText.oneLine(e));
        }
        return frame;
    }

    private static String suggestions(String url, String shopUrl) {
        String option = url.endsWith(":" + USUAL_PORT) ? "" : " --url " + url;
        return """
                Freshet is listening at %1$s. In another terminal, try:

                  curl '%1$s/v1/relations/spending/rows?order=spent.desc&limit=3'
                  ./freshet sql%2$s 'SELECT country, sum(spent) FROM spending GROUP BY country'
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
