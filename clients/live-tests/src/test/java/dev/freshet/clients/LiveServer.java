package dev.freshet.clients;

import dev.freshet.launcher.harness.Workspace;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.util.Map;
import java.util.UUID;

/** One server, which wants a token, for the tests of both clients. */
final class LiveServer {
    static final String TOKEN = UUID.randomUUID().toString();
    static final String URL = start();

    private LiveServer() {}

    static TestDatabase newShop() {
        TestDatabase shop = TestPostgres.shared().newDatabase();
        shop.execute("""
                CREATE TABLE orders (id int PRIMARY KEY, total numeric(8,2), note text);
                INSERT INTO orders SELECT id, id * 2.5, 'é & +1=%' FROM generate_series(1, 5) AS id;
                """);
        return shop;
    }

    private static String start() {
        Workspace workspace = new Workspace();
        Runtime.getRuntime().addShutdownHook(new Thread(workspace::close));
        return workspace
                .serve(Workspace.freePort(), Map.of("FRESHET_ADMIN_TOKEN", TOKEN))
                .awaitReady()
                .api()
                .url();
    }
}
