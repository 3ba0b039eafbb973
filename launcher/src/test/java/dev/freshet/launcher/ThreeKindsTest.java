package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.FreshetProcess;
import dev.freshet.launcher.harness.SharedServer;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import dev.freshet.testkit.kafka.KafkaTopic;
import dev.freshet.testkit.kafka.TestKafka;
import dev.freshet.testkit.mysql.MysqlDatabase;
import dev.freshet.testkit.mysql.TestMysql;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** One view of orders in PostgreSQL, contacts in MySQL and clicks in Kafka. PostgreSQL also gets each change, as the oracle. */
class ThreeKindsTest {
    private static final int CONTACTS = 20;
    private static final String FUNNEL = """
            SELECT c.id, c.name, sum(o.total) AS spent, k.clicks
            FROM trio.contacts c JOIN trio.orders o ON o.contact = c.id
            JOIN (SELECT contact, count(*) AS clicks FROM trio.clicks GROUP BY contact) k ON k.contact = c.id
            GROUP BY c.id, c.name, k.clicks""";

    private final MysqlDatabase crm = TestMysql.shared().newDatabase();
    private final KafkaTopic clicks = TestKafka.shared().newTopic(2);
    private final Api api = SharedServer.api();
    private final TestDatabase shop = TestPostgres.shared().newDatabase();
    private final Random random = new Random(8);
    private final AtomicInteger rounds = new AtomicInteger();

    @Test
    void aViewOfAllThreeOutlivesANewMysqlColumnAndASwapUnderLoad() {
        crm.execute("CREATE TABLE contacts (id int PRIMARY KEY, name varchar(40))");
        shop.execute("""
                CREATE SCHEMA trio;
                CREATE TABLE trio.orders (id serial PRIMARY KEY, contact int, total numeric(8,2));
                CREATE TABLE trio.contacts (id int PRIMARY KEY, name varchar(40), tier int DEFAULT 3);
                CREATE TABLE trio.clicks (contact int)""");
        IntStream.range(0, CONTACTS).forEach(this::change);
        api.sql("""
                CREATE SOURCE trio_shop FROM POSTGRES '%s' FOR TABLES (trio.orders) INTO trio;
                CREATE SOURCE trio_crm FROM MYSQL '%s' FOR TABLES (contacts AS contacts_v1) INTO trio;
                CREATE SOURCE trio_bus FROM KAFKA '%s';
                CREATE SUBSOURCE trio.clicks AS SELECT (value->>'contact')::int AS contact FROM trio_bus."%s";
                CREATE ALIAS trio.contacts FOR trio.contacts_v1;
                CREATE MATERIALIZED VIEW trio.funnel AS %s""".formatted(shop.url(), crm.url(), TestKafka.shared().address(), clicks.name(), FUNNEL));
        api.assertSame(shop, "TABLE trio.funnel", FUNNEL);

        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Void> load = CompletableFuture.runAsync(() -> {
            while (!done.get()) {
                change(random.nextInt(CONTACTS));
                assertThat(api.rows("SELECT count(*) FROM trio.funnel", Map.of()))
                        .containsExactly(List.of("" + CONTACTS));
            }
        });
        try {
            awaitLoad(load);
            crm.execute("ALTER TABLE contacts ADD COLUMN tier int DEFAULT 3 AFTER id");
            awaitLoad(load);
            api.sql("CREATE SUBSOURCE trio.contacts_v2 AS SELECT id, name, tier FROM trio_crm.contacts");
            api.sql("ALTER ALIAS trio.contacts SET trio.contacts_v2");
            api.sql("DROP SUBSOURCE trio.contacts_v1");
            crm.execute("UPDATE contacts SET tier = id WHERE id < 5");
            shop.execute("UPDATE trio.contacts SET tier = id WHERE id < 5");
            awaitLoad(load);
        } finally {
            done.set(true);
        }
        load.join();

        api.assertSame(shop, "TABLE trio.funnel", FUNNEL);
        api.assertSame(shop, "SELECT id, name, tier FROM trio.contacts");
    }

    private void change(int contact) {
        String name = "name " + rounds.get();
        crm.execute("INSERT INTO contacts (id, name) VALUES (%d, '%s') ON DUPLICATE KEY UPDATE name = VALUES(name)"
                .formatted(contact, name));
        clicks.send(null, "{\"contact\":" + contact + "}");
        shop.rows("""
                WITH ordered AS (INSERT INTO trio.orders (contact, total) VALUES (%1$d, %3$d / 100.0)),
                     clicked AS (INSERT INTO trio.clicks VALUES (%1$d))
                INSERT INTO trio.contacts (id, name) VALUES (%1$d, '%2$s')
                ON CONFLICT (id) DO UPDATE SET name = excluded.name RETURNING id""".formatted(contact, name, random.nextInt(10_000)));
        rounds.incrementAndGet();
    }

    private void awaitLoad(CompletableFuture<Void> load) {
        int before = rounds.get();
        await().atMost(FreshetProcess.PATIENCE).until(() -> load.isDone() || rounds.get() > before + 10);
    }
}
