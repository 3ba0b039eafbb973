package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.Checkout;
import dev.freshet.launcher.harness.FreshetProcess;
import dev.freshet.launcher.harness.Workspace;
import dev.freshet.testkit.Certificate;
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
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.security.scram.ScramLoginModule;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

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

    /** Those that a test below prepares for. Any other is run as it is. */
    private static final Set<String> PREPARED_PAGES = Set.of(
            "README.md",
            "docs/aliases.md",
            "docs/command-line.md",
            "docs/kafka.md",
            "docs/kubernetes.md",
            "docs/mysql.md",
            "docs/plugins.md",
            "docs/postgresql.md",
            "docs/resources.md",
            "docs/schema-change.md",
            "docs/security.md",
            "docs/sources.md",
            "docs/subsources.md",
            "examples/cache/README.md");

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
        checkout = new Checkout(
                workspace.folder(),
                Map.of(
                        "FRESHET_PORT",
                        "" + PORT,
                        "FRESHET_TIMEOUT",
                        "120",
                        "FRESHET_SECRETS_DIR",
                        secrets().toString()));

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

    @BeforeEach
    void reset() {
        dropSources();
        API.sql("DROP SECRET IF EXISTS crm_key");
    }

    static List<String> pagesThatNeedNothingMore() throws IOException {
        List<String> pages = new ArrayList<>();
        for (String page : Guide.pages()) {
            if (!PREPARED_PAGES.contains(page)
                    && !Guide.blocks(page).stream()
                            .flatMap(block -> block.lines().stream())
                            .allMatch(NotRun::lists)) {
                pages.add(page);
            }
        }
        return pages;
    }

    @ParameterizedTest
    @MethodSource
    void pagesThatNeedNothingMore(String page) throws IOException {
        followShop();
        guide(page).runRest();

        API.assertSame(shop, "TABLE revenue", REVENUE);
    }

    @Test
    void schemaChange() throws IOException {
        followShop();
        Guide guide = guide("docs/schema-change.md");
        shop.execute(guide.take("-- in PostgreSQL"));
        guide.runRest();

        API.assertSame(shop, "TABLE orders");
        API.assertSame(shop, "TABLE revenue", REVENUE);
    }

    @Test
    void aliases() throws IOException {
        followShop();
        API.sql(
                "ALTER SOURCE shop ADD TABLE products AS primary_copy; ALTER SOURCE shop ADD TABLE products AS spare_copy");
        guide("docs/aliases.md").runRest();

        API.assertSame(shop, "TABLE prices", "TABLE products");
        API.assertSame(shop, "TABLE revenue", REVENUE);
    }

    @Test
    void subsources() throws IOException {
        followShop();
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
        followShop();
        guide("docs/plugins.md").runRest();

        assertThat(rows("TABLE items")).containsExactly(List.of("7", "test1", "2"));
        assertThat(rows("SELECT tag FROM tags ORDER BY n")).containsExactly(List.of("green"), List.of("loose"));
    }

    @Test
    void resources() throws IOException {
        followShop();
        API.sql("DROP MATERIALIZED VIEW revenue; ALTER SUBSOURCE orders RENAME TO orders_v1");
        guide("docs/resources.md").runRest();

        API.assertSame(shop, "TABLE orders");
    }

    @Test
    void commandLine() throws IOException {
        followShop();
        Files.writeString(workspace.folder().resolve("views.sql"), "CREATE MATERIALIZED VIEW paid AS TABLE orders");
        Guide guide = guide("docs/command-line.md");

        assertThat(guide.runThrough("views.sql")).contains("north");
        assertThat(guide.runThrough("freshet status")).containsPattern("public.paid +\\| view +\\| ready");
        assertThat(guide.runThrough("freshet watch")).contains("1250.50");
        guide.runRest();
    }

    @Test
    void theExampleCache() throws IOException {
        followShop();
        Checkout.Job cache =
                checkout.start("exec " + guide("examples/cache/README.md").take("Cache.java"));

        cache.awaitOutput(output -> pressEnter(cache) && output.contains("1250.50"));
        shop.execute("UPDATE orders SET total = 99.95 WHERE id = 7");
        cache.awaitOutput(output -> pressEnter(cache) && output.contains("99.95"));
        cache.finish();
    }

    @Test
    void sources() throws IOException {
        openShop();
        MysqlDatabase music = TestMysql.shared().newDatabase();
        music.execute("CREATE TABLE Album (AlbumId int PRIMARY KEY, Title text); INSERT INTO Album VALUES (1, 'Rain')");
        Guide guide = guide(
                "docs/sources.md",
                Map.of(
                        "app@db/crm", crm.user() + "@" + crm.host() + ":" + crm.port() + "/" + crm.name(),
                        "AS 'secret'", "AS '" + crm.password() + "'",
                        "broker:9092", TestKafka.shared().address(),
                        "mysql://app:secret@db/music", music.url(),
                        "app@standby/shop", shop.user() + "@localhost:" + shop.port() + "/" + shop.name()));

        assertThat(guide.runThrough("ADD TABLE Album")).contains("Rain");
        assertThat(guide.runThrough("freshet.sources")).contains("shop", "crm", "bus", "music");
        guide.runRest();

        shop.execute("UPDATE orders SET total = total + 1");
        API.assertSame(shop, "TABLE orders");
        API.assertSame(music, "TABLE albums", "SELECT * FROM Album");
        assertThat(rows("SELECT page FROM clicks JOIN crm.contacts ON clicks.id = contacts.id::text"))
                .containsExactly(List.of("/tea"));
    }

    /** The page changes the server's settings and roles, so it has a server of its own. */
    @Test
    void postgresql() throws IOException {
        try (TestPostgres server = TestPostgres.start(Map.of())) {
            TestDatabase upstream = server.newDatabase();
            upstream.execute(SHOP + "; CREATE TABLE returns (id int PRIMARY KEY); INSERT INTO returns VALUES (7)");
            String address = upstream.host() + ":" + upstream.port() + "/" + upstream.name();
            Guide guide = guide(
                    "docs/postgresql.md", Map.of("DATABASE shop", "DATABASE " + upstream.name(), "db/shop", address));
            guide.take("ALTER SYSTEM").lines().forEach(upstream::execute);

            upstream.execute(guide.take("CREATE PUBLICATION"));
            guide.runThrough("CREATE SOURCE");
            API.assertSame(upstream, "TABLE orders");
            upstream.execute(guide.take("LOCK TABLE returns"));
            API.sql("ALTER SOURCE shop ADD TABLE returns");
            API.assertSame(upstream, "TABLE returns");
            dropSourcesOf(upstream);

            upstream.execute(
                    "DROP OWNED BY freshet; DROP ROLE freshet; CREATE ROLE app; ALTER TABLE orders OWNER TO app");
            upstream.execute(guide.take("GRANT app"));
            guide.runRest();
            API.sql("CREATE SOURCE shop FROM POSTGRES '" + upstream.url("freshet", "change me")
                    + "' FOR TABLES (orders)");
            API.assertSame(upstream, "TABLE orders");
            dropSourcesOf(upstream);
        }
    }

    @Test
    void mysql() throws IOException {
        MysqlDatabase billing = TestMysql.shared().newDatabase();
        billing.execute("CREATE TABLE invoices (id int PRIMARY KEY); INSERT INTO invoices VALUES (3)");
        Guide guide = guide(
                "docs/mysql.md",
                Map.of(
                        "crm.*", crm.name() + ".*",
                        "billing.", billing.name() + ".",
                        "db/crm", crm.host() + ":" + crm.port() + "/" + crm.name()));
        crm.execute(guide.take("CREATE USER"));
        guide.runRest();

        API.assertSame(crm, "TABLE contacts", "SELECT * FROM contacts");
        billing.execute("INSERT INTO invoices VALUES (4)");
        API.assertSame(billing, "TABLE " + billing.name() + ".invoices", "SELECT * FROM invoices");
    }

    @Test
    void kafka() throws Exception {
        KafkaTopic profiles = TestKafka.shared().newTopic(1);
        profiles.send("ann", "{\"plan\": \"free\"}");
        profiles.send("ann", "{\"plan\": \"paid\"}");
        KafkaTopic orders = TestKafka.shared().newTopic(1);
        orders.send("{\"id\": 7}", "{\"op\": \"c\", \"after\": {\"id\": 7, \"total\": \"12.50\"}}");
        try (TestKafka secured = startSecuredBroker(Certificate.make(workspace.folder(), "broker", "ip:127.0.0.1"))) {
            KafkaTopic guarded = secured.newTopic(1);
            guarded.send("k", "1");
            Guide guide = guide(
                    "docs/kafka.md",
                    Map.of(
                            "broker1:9092,broker2:9092",
                            TestKafka.shared().address(),
                            "bus.profiles",
                            "bus." + profiles.name(),
                            "shop.public.orders",
                            orders.name(),
                            "broker:9093",
                            "127.0.0.1:" + secured.port("SECURE")));

            guide.runThrough("CREATE SUBSOURCE clicks");
            assertThat(rows("SELECT page, profiles.*, orders.* FROM clicks, profiles, orders"))
                    .containsExactly(List.of("/tea", "ann", "paid", "7", "12.50"));
            dropSources();

            guide.runRest();
            API.sql("CREATE SUBSOURCE guarded AS SELECT key FROM bus." + guarded.name());
            assertThat(rows("TABLE guarded")).containsExactly(List.of("k"));
            dropSources();
        }
    }

    /** The page starts a server of its own, which stays on loopback here. */
    @Test
    void security() throws IOException {
        int port = Workspace.freePort();
        try (Workspace own = new Workspace();
                Checkout shell = new Checkout(own.folder(), Map.of("FRESHET_PORT", "" + port))) {
            Guide guide = new Guide(
                    "docs/security.md",
                    shell,
                    CLI,
                    text -> text.replace("0.0.0.0", "127.0.0.1").replace(":7480", ":" + port));

            assertThat(guide.runThrough("Authorization: Bearer")).contains("[]");
            guide.runRest();
            assertThat(new Api(port).get("/v1/sources").status()).isEqualTo(401);
        }
    }

    /** Docker and a cluster are missing, so their commands are held against what Compose and Helm make of the files. */
    @Test
    void kubernetes() throws IOException {
        Programs.require("helm");
        Programs.require("docker-compose");
        Path deploy = Files.createDirectory(workspace.folder().resolve("deploy"));
        Files.copy(Path.of("../deploy/compose.yaml"), deploy.resolve("compose.yaml"));
        Files.createSymbolicLink(
                workspace.folder().resolve("charts"), Path.of("../charts").toAbsolutePath());
        String page = Files.readString(Path.of("../docs/kubernetes.md"));
        guide("docs/kubernetes.md").runRest();

        assertThat(checkout.start("cd deploy; docker-compose config").finish())
                .containsPattern("FRESHET_ADMIN_TOKEN: \"?[0-9a-f]{48}");
        String rendered = checkout.start("helm template "
                        + found("helm install (freshet .*)", page).get(0))
                .finish();
        String secret = found("create secret generic (\\S+)", page).get(0);
        assertThat(found("secretKeyRef:\\W+name: \"?" + secret + "\\W+key: \"?([\\w-]+)", rendered))
                .hasSameElementsAs(found("--from-literal=([\\w-]+)=", page));
        assertThat(rendered.split("\n---\n", -1))
                .filteredOn(object -> object.contains("\nkind: Service\n"))
                .anySatisfy(service -> assertThat(service)
                        .contains("name: "
                                + found("port-forward service/(\\S+)", page).get(0) + "\n")
                        .contains("port: "
                                + found("port-forward \\S+ (\\d+)", page).get(0)));
    }

    /** It has the page's user and password, and its certificate is in the page's file. */
    private static TestKafka startSecuredBroker(Certificate certificate) throws Exception {
        Files.copy(certificate.file(), secrets().resolve("ca.pem"));
        TestKafka broker = TestKafka.start(
                Map.of(
                        "ssl.keystore.type",
                        "PEM",
                        "ssl.keystore.key",
                        certificate.key(),
                        "ssl.keystore.certificate.chain",
                        certificate.text(),
                        "sasl.enabled.mechanisms",
                        "SCRAM-SHA-512",
                        "listener.name.secure.scram-sha-512.sasl.jaas.config",
                        ScramLoginModule.class.getName() + " required;"),
                Map.of("SECURE", "SASL_SSL"));
        ScramCredentialInfo scram = new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096);
        broker.admin()
                .alterUserScramCredentials(List.of(new UserScramCredentialUpsertion("freshet", scram, "...")))
                .all()
                .get();
        return broker;
    }

    /** Waits for the clean-up upstream, which needs the source's role and server. */
    private static void dropSourcesOf(TestDatabase upstream) {
        dropSources();
        await().atMost(FreshetProcess.PATIENCE)
                .until(() -> upstream.rows(
                                "SELECT FROM pg_replication_slots UNION ALL SELECT FROM pg_publication WHERE pubname ~ '^freshet'")
                        .isEmpty());
    }

    /** The first group of each match. */
    private static List<String> found(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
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

    /** The README's source and view, from which most pages start. */
    private static void followShop() {
        openShop();
        API.follow("shop", shop);
        API.sql("CREATE MATERIALIZED VIEW revenue AS " + REVENUE);
        API.caughtUp("revenue, products, stock");
    }

    private static void dropSources() {
        rows("SELECT name FROM freshet.sources")
                .forEach(source -> API.sql("DROP SOURCE " + source.get(0) + " CASCADE"));
    }

    private static Path secrets() throws IOException {
        return Files.createDirectories(workspace.folder().resolve("secrets"));
    }

    private static void openShop() {
        shop = TestPostgres.shared().newDatabase();
        shop.execute(SHOP);
    }

    private static List<List<String>> rows(String query) {
        return API.rows(query, Map.of());
    }

    private static Guide guide(String page) throws IOException {
        return guide(page, Map.of());
    }

    /** @param standIns what to put in place of the page's own names and addresses */
    private static Guide guide(String page, Map<String, String> standIns) throws IOException {
        return new Guide(page, checkout, CLI, printed -> {
            String text = printed;
            for (Map.Entry<String, String> standIn : standIns.entrySet()) {
                text = text.replace(standIn.getKey(), standIn.getValue());
            }
            return adapt(text);
        });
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
