package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.Checkout;
import dev.freshet.launcher.harness.Workspace;
import dev.freshet.testkit.Programs;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import dev.freshet.testkit.kafka.KafkaTopic;
import dev.freshet.testkit.kafka.TestKafka;
import dev.freshet.testkit.mysql.MysqlDatabase;
import dev.freshet.testkit.mysql.TestMysql;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the manual's commands as they are printed, but for addresses and times, on the server that the README starts. */
@Tag("long")
class GuidesTest {
    private static final String SHOP = """
            CREATE TABLE customers (id int PRIMARY KEY, region text);
            CREATE TABLE products (id int PRIMARY KEY, name text, category text, price numeric(8,2), tags text);
            CREATE TABLE stock (sku text PRIMARY KEY, n int);
            CREATE TABLE orders (
                id int PRIMARY KEY, customer_id int, product_id int, quantity int, status text, total numeric(8,2),
                cents int, code text, test boolean, data jsonb, placed timestamptz DEFAULT now());
            INSERT INTO customers VALUES (1, 'north'), (2, 'south');
            INSERT INTO products VALUES (4, 'Sencha', 'Tea', 9.80, 'green;loose'), (6, 'Oolong', 'Tea', 16.90, NULL);
            INSERT INTO stock VALUES ('test1', 5);
            INSERT INTO orders VALUES
                (7, 1, 4, 1, 'paid', 1250.50, 1250, ' 12 ', false, '{"items": [{"sku": "test1", "qty": 2}]}'),
                (8, 2, 6, 2, 'paid', 33.80, 3380, 'n/a', false, NULL)""";
    private static final String REVENUE = """
            SELECT region, count(*) AS orders, sum(total) AS revenue
            FROM orders JOIN customers ON customers.id = orders.customer_id GROUP BY region""";

    private static final int PORT = Workspace.freePort();
    private static final Api API = new Api(PORT);
    private static final Cli CLI = Cli.of(API.url());

    private static Workspace workspace;
    private static Checkout checkout;
    private static MysqlDatabase crm;
    private static KafkaTopic clicks;
    private static TestDatabase shop;

    @BeforeAll
    static void followTheReadme() throws IOException {
        Programs.require("curl");
        crm = TestMysql.shared().newDatabase();
        crm.execute("CREATE TABLE contacts (id int PRIMARY KEY); INSERT INTO contacts VALUES (1)");
        clicks = TestKafka.shared().newTopic(1);
        clicks.send("1", "{\"page\": \"/tea\"}");
        openShop();
        workspace = new Workspace();
        checkout = new Checkout(workspace.folder(), Map.of("FRESHET_PORT", "" + PORT, "FRESHET_TIMEOUT", "120"));

        Guide readme = guide("README.md");
        assertThat(readme.runThrough("./freshet serve")).containsPattern("north.*1250.50.*south");
        API.assertSame(shop, "TABLE revenue", REVENUE);
        assertThat(readme.runThrough("--as-of")).containsPattern("(?s)north.*\\+1 \\| north.*\"region\":\"north\"");
        readme.runRest();
        assertThat(rows("SELECT page FROM clicks JOIN contacts ON contact::text = id::text"))
                .containsExactly(List.of("/tea"));
    }

    @AfterAll
    static void stop() {
        if (workspace != null) {
            checkout.close();
            workspace.close();
        }
    }

    /** Each page starts from the README's source and view. */
    @BeforeEach
    void reset() {
        rows("SELECT name FROM freshet.sources")
                .forEach(source -> API.sql("DROP SOURCE " + source.get(0) + " CASCADE"));
        openShop();
        API.follow("shop", shop);
        API.sql("CREATE MATERIALIZED VIEW revenue AS " + REVENUE);
        API.caughtUp("revenue, products, stock");
    }

    @ParameterizedTest
    @ValueSource(strings = {"docs/history.md", "docs/http.md", "docs/sql.md"})
    void pagesThatNeedNothingMore(String page) throws IOException {
        guide(page).runRest();

        API.assertSame(shop, "TABLE revenue", REVENUE);
    }

    @Test
    void schemaChange() throws IOException {
        Guide guide = guide("docs/schema-change.md");
        shop.execute(guide.take("-- in PostgreSQL"));
        guide.runRest();

        API.assertSame(shop, "TABLE orders");
        API.assertSame(shop, "TABLE revenue", REVENUE);
    }

    @Test
    void aliases() throws IOException {
        API.sql(
                "ALTER SOURCE shop ADD TABLE products AS primary_copy; ALTER SOURCE shop ADD TABLE products AS spare_copy");
        guide("docs/aliases.md").runRest();

        API.assertSame(shop, "TABLE prices", "TABLE products");
        API.assertSame(shop, "TABLE revenue", REVENUE);
    }

    @Test
    void subsources() throws IOException {
        API.sql("ALTER SOURCE shop ADD TABLE orders AS orders_v1; DROP SUBSOURCE stock");
        Guide guide = guide("docs/subsources.md");
        guide.runThrough("CREATE SUBSOURCE typed");
        API.caughtUp("typed");

        assertThat(guide.runThrough("freshet.errors")).contains("n/a");
        assertThat(guide.runThrough("_keyspace_id")).contains("\\xd01ab7e4d6978f0b");
        guide.runRest();
    }

    @Test
    void plugins() throws IOException {
        Guide guide = guide("docs/plugins.md");
        // PluginSetupTest builds the example and loads it.
        guide.take("examples/words package");
        guide.runRest();

        assertThat(rows("TABLE items")).containsExactly(List.of("7", "test1", "2"));
        assertThat(rows("SELECT tag FROM tags ORDER BY n")).containsExactly(List.of("green"), List.of("loose"));
    }

    @Test
    void resources() throws IOException {
        API.sql("DROP MATERIALIZED VIEW revenue; ALTER SUBSOURCE orders RENAME TO orders_v1");
        guide("docs/resources.md").runRest();

        API.assertSame(shop, "TABLE orders");
    }

    @Test
    void commandLine() throws IOException {
        Files.writeString(workspace.folder().resolve("views.sql"), "CREATE MATERIALIZED VIEW paid AS TABLE orders");
        Guide guide = guide("docs/command-line.md");
        // These start further servers, as OwnStoreTest, CloneTest and FaultTest do.
        for (String server : List.of("serve --store", "serve --clone", "serve --role")) {
            guide.take(server);
        }

        assertThat(guide.runThrough("views.sql")).contains("north");
        assertThat(guide.runThrough("freshet status")).containsPattern("public.paid +\\| view +\\| ready");
        assertThat(guide.runThrough("freshet watch")).contains("1250.50");
        guide.runRest();
    }

    @Test
    void theExampleCache() throws IOException {
        Checkout.Job cache =
                checkout.start("exec " + guide("examples/cache/README.md").take("Cache.java"));

        cache.awaitOutput(output -> pressEnter(cache) && output.contains("1250.50"));
        shop.execute("UPDATE orders SET total = 99.95 WHERE id = 7");
        cache.awaitOutput(output -> pressEnter(cache) && output.contains("99.95"));
        cache.finish();
    }

    private static boolean pressEnter(Checkout.Job job) {
        try {
            OutputStream keyboard = job.process().getOutputStream();
            keyboard.write('\n');
            keyboard.flush();
            return true;
        } catch (IOException e) {
            throw new UncheckedIOException(job.output(), e);
        }
    }

    private static void openShop() {
        shop = TestPostgres.shared().newDatabase();
        shop.execute(SHOP);
    }

    private static List<List<String>> rows(String query) {
        return API.rows(query, Map.of());
    }

    private static Guide guide(String page) throws IOException {
        return new Guide(page, checkout, CLI, GuidesTest::adapt);
    }

    private static String adapt(String block) {
        return block.replace(":7480", ":" + PORT)
                .replaceAll("postgresql://[^']*/shop", shop.url())
                .replaceAll("mysql://[^']*/crm", crm.url())
                .replace("localhost:9092", TestKafka.shared().address())
                .replace("web.clicks", clicks.name())
                .transform(text ->
                        text.matches("(?s).*\\d:\\d\\dZ.*") ? text.replaceAll("[-\\d]+T[:\\d]+Z", now()) : text);
    }

    private static String now() {
        return Instant.EPOCH.plus(API.caughtUp("revenue"), ChronoUnit.MICROS).toString();
    }
}
