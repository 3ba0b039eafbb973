package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.SharedServer;
import dev.freshet.testkit.TestDatabase;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AliasChangesTest {
    private static final String ITEMS =
            "CREATE TABLE items (id int PRIMARY KEY, price int); INSERT INTO items VALUES (1, 10), (2, 20)";

    private final Api api = SharedServer.api();

    @Test
    void aTableInUseGoesBehindAnAliasAndIsSwappedForAWiderOne() {
        TestDatabase upstream = SharedServer.follow("widened", ITEMS);
        api.sql("CREATE MATERIALIZED VIEW widened.top AS SELECT max(price) AS price FROM widened.items");
        long first = api.sql("TABLE widened.top").get("time").asLong();

        api.sql("ALTER SUBSOURCE widened.items RENAME TO v1; CREATE ALIAS widened.items FOR widened.v1");
        upstream.execute("UPDATE widened.items SET price = 21 WHERE id = 2");
        api.assertSame(upstream, "TABLE widened.top", "SELECT max(price) AS price FROM widened.items");
        assertThat(api.rows("SELECT price FROM widened.items WHERE id = 2", Map.of("asOf", first)))
                .containsExactly(List.of("20"));
        assertThat(api.post("TABLE widened.v1", Map.of("asOf", first)).body()).contains("does not exist");
        assertThat(api.post("VERIFY SUBSOURCE widened.items", Map.of()).body()).contains("is an alias", "widened.v1");

        api.sql("""
    CREATE SUBSOURCE widened.v2 AS SELECT id, price::bigint FROM widened.widened.items;
    ALTER ALIAS widened.items SET widened.v2;
    DROP SUBSOURCE widened.v1""");
        upstream.execute("INSERT INTO widened.items VALUES (3, 30)");
        api.assertSame(upstream, "TABLE widened.top", "SELECT max(price::bigint) AS price FROM widened.items");
    }

    @Test
    void aRenamedViewGoesOnUnderItsNewName() {
        TestDatabase upstream = SharedServer.follow("renamed", ITEMS);
        api.sql("CREATE MATERIALIZED VIEW renamed.old AS SELECT sum(price) FROM renamed.items");
        api.sql("TABLE renamed.old");

        api.sql("ALTER MATERIALIZED VIEW renamed.old RENAME TO total");
        upstream.execute("DELETE FROM renamed.items WHERE id = 1");

        api.assertSame(upstream, "TABLE renamed.total", "SELECT sum(price) FROM renamed.items");
        assertThat(api.get("/actuator/prometheus").body())
                .contains("view=\"renamed.total\"")
                .doesNotContain("view=\"renamed.old\"");
    }

    @Test
    void aSwapWaitsForItsTargetAndATimeoutChangesNothing() {
        TestDatabase upstream = SharedServer.follow("awaited", ITEMS);
        api.sql("CREATE ALIAS awaited.a FOR awaited.items");
        api.assertSame(upstream, "TABLE awaited.a", "TABLE awaited.items");
        api.pause("awaited");
        // No mirror has this column, so a subsource that reads it must wait for upstream.
        upstream.execute("ALTER TABLE awaited.items ADD COLUMN note text");
        api.sql("CREATE SUBSOURCE awaited.v2 AS SELECT * FROM awaited.awaited.items");
        String swap = "ALTER ALIAS awaited.a SET awaited.v2";

        Api.Response late = api.post(swap, Map.of("timeoutSeconds", 1));
        assertThat(late.status()).as(late.body()).isEqualTo(504);
        assertThat(late.body()).contains("awaited.v2", "nothing was changed");
        assertThat(api.sql("TABLE awaited.a").get("columns")).hasSize(2);

        api.sql("ALTER SOURCE awaited RESUME");
        api.sql(swap);
        api.assertSame(upstream, "TABLE awaited.a", "TABLE awaited.items");
    }

    @Test
    void aFileOfDefinitionsIsAppliedAtEveryDeploy() {
        TestDatabase upstream = SharedServer.follow("deployed", ITEMS);
        String file = """
    CREATE OR REPLACE SOURCE deployed FROM POSTGRES '%s' FOR ALL TABLES;
    CREATE OR REPLACE ALIAS deployed.a FOR deployed.items;
    CREATE OR REPLACE MATERIALIZED VIEW deployed.n AS SELECT count(*) FROM deployed.a""".formatted(upstream.url());
        api.sql(file);
        assertThat(api.rows(file, Map.of("dryRun", true))).isEmpty();

        upstream.execute("CREATE TABLE deployed.later (id int PRIMARY KEY); INSERT INTO deployed.later VALUES (7)");
        api.sql(file);
        api.assertSame(upstream, "TABLE deployed.later");
    }
}
