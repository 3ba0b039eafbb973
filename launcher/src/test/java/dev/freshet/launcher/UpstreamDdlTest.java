package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.launcher.Migrations.Migration;
import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.FreshetProcess;
import dev.freshet.launcher.harness.SharedServer;
import dev.freshet.testkit.TestDatabase;
import java.util.Map;
import org.junit.jupiter.api.Test;

class UpstreamDdlTest {
    private static final Map<String, String> UPSTREAM = Map.of("consistency", "upstream");

    private final Api api = SharedServer.api();

    @Test
    void eachMigrationIsFollowedAsItHappens() {
        Migrations migrations = new Migrations(api, "migrated");
        for (Migration migration : Migration.values()) {
            migrations.run(migration);
            migrations.assertFollowed(migration);
        }
        api.sql("DROP SOURCE migrated CASCADE");
    }

    @Test
    void migrationsDuringAPauseAreFollowedAfterIt() {
        Migrations migrations = new Migrations(api, "rested");
        api.pause("rested");
        migrations.runAll();
        api.sql("ALTER SOURCE rested RESUME");
        migrations.assertAllFollowed();
        api.sql("DROP SOURCE rested CASCADE");
    }

    @Test
    void anAddedColumnIsReadByANewSubsource() {
        TestDatabase upstream = items("widened");
        upstream.execute(
                "ALTER TABLE widened.items ADD size int DEFAULT 3; UPDATE widened.items SET size = 4 WHERE id = 1");
        api.sql("ALTER SOURCE widened ADD TABLE widened.items AS widened.sized");
        upstream.execute("UPDATE widened.items SET price = 5 WHERE id = 2");

        api.assertSame(upstream, "TABLE widened.sized", "TABLE widened.items");
        api.assertSame(upstream, "TABLE widened.items", "SELECT id, price FROM widened.items");
    }

    @Test
    void aValueThatThePinnedTypeCannotHoldIsAnErrorUntilItIsMended() {
        TestDatabase upstream = items("pinned");
        upstream.execute(
                "ALTER TABLE pinned.items ALTER price TYPE bigint; UPDATE pinned.items SET price = 5000000000 WHERE id = 2");

        Api.Response refusal = api.post("TABLE pinned.items", UPSTREAM);
        assertThat(refusal.status()).as(refusal.body()).isEqualTo(422);
        assertThat(refusal.body()).contains("5000000000");

        upstream.execute("UPDATE pinned.items SET price = 5 WHERE id = 2");
        api.assertSame(upstream, "TABLE pinned.items", "SELECT id, price::int FROM pinned.items");
    }

    @Test
    void whatComesBackHealsItsReaders() {
        TestDatabase upstream = items("healed");
        String total = "SELECT sum(price) FROM healed.items";
        api.sql("CREATE MATERIALIZED VIEW healed.total AS " + total);

        upstream.execute("ALTER TABLE healed.items DROP price");
        assertThat(api.post("TABLE healed.total", UPSTREAM).status()).isEqualTo(409);
        upstream.execute("ALTER TABLE healed.items ADD price int DEFAULT 4");
        await().atMost(FreshetProcess.PATIENCE)
                .until(() -> api.post("TABLE healed.total", Map.of()).status() == 200);
        api.assertSame(upstream, "TABLE healed.total", total);

        upstream.execute("DROP TABLE healed.items");
        assertThat(api.post("TABLE healed.total", UPSTREAM).status()).isEqualTo(409);
        upstream.execute(
                "CREATE TABLE healed.items (id int PRIMARY KEY, price int); INSERT INTO healed.items VALUES (9, 90)");
        api.assertSame(upstream, "TABLE healed.total", total);
    }

    private TestDatabase items(String source) {
        TestDatabase upstream = SharedServer.follow(
                source,
                "CREATE TABLE items (id int PRIMARY KEY, price int); INSERT INTO items VALUES (1, 10), (2, 20)");
        api.assertSame(upstream, "TABLE " + source + ".items");
        return upstream;
    }
}
