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
        TestDatabase upstream = SharedServer.follow("wider", ITEMS);
        api.sql("CREATE MATERIALIZED VIEW wider.top AS SELECT max(price) AS price FROM wider.items");
        long first = api.sql("TABLE wider.top").get("time").asLong();

        api.sql("ALTER SUBSOURCE wider.items RENAME TO v1; CREATE ALIAS wider.items FOR wider.v1");
        upstream.execute("UPDATE wider.items SET price = 21 WHERE id = 2");
        api.assertSame(upstream, "TABLE wider.top", "SELECT max(price) AS price FROM wider.items");
        assertThat(api.rows("SELECT price FROM wider.items WHERE id = 2", Map.of("asOf", first)))
                .containsExactly(List.of("20"));
        assertThat(api.post("TABLE wider.v1", Map.of("asOf", first)).body()).contains("wider.v1", "its since is");
        assertThat(api.post("VERIFY SUBSOURCE wider.items", Map.of()).body()).contains("is an alias", "wider.v1");

        api.sql("""
    CREATE SUBSOURCE wider.v2 AS SELECT id, price::bigint FROM wider.wider.items;
    ALTER ALIAS wider.items SET wider.v2;
    DROP SUBSOURCE wider.v1""");
        upstream.execute("INSERT INTO wider.items VALUES (3, 30)");
        api.assertSame(upstream, "TABLE wider.top", "SELECT max(price::bigint) AS price FROM wider.items");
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
                .containsPattern("freshet_view_step_seconds_count.*relation=\"renamed.total\"")
                .doesNotContainPattern("freshet_view_.*relation=\"renamed.old\"");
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
    void aSwapNeverTurnsAnswersIntoErrors() {
        TestDatabase upstream = SharedServer.follow("guarded", ITEMS);
        api.sql("""
    CREATE ALIAS guarded.a FOR guarded.items;
    CREATE MATERIALIZED VIEW guarded.shares AS SELECT id, 100 / price AS share FROM guarded.a;
    CREATE SUBSOURCE guarded.failing AS SELECT id, 10 / (price - 10) AS price FROM guarded.guarded.items;
    CREATE SUBSOURCE guarded.zero AS SELECT id, price - 10 AS price FROM guarded.guarded.items""");
        String shares = "SELECT id, 100 / price AS share FROM guarded.items";
        api.assertSame(upstream, "TABLE guarded.shares", shares);

        Api.Response ofMember = api.post("ALTER ALIAS guarded.a SET guarded.failing", Map.of());
        Api.Response ofView = api.post("ALTER ALIAS guarded.a SET guarded.zero", Map.of());

        assertThat(List.of(ofMember.status(), ofView.status())).containsOnly(422);
        assertThat(ofMember.body()).contains("guarded.a", "guarded.failing", "division by zero");
        assertThat(ofView.body()).contains("guarded.shares", "division by zero", "nothing was changed");
        api.assertSame(upstream, "TABLE guarded.shares", shares);

        upstream.execute("UPDATE guarded.items SET price = 0 WHERE id = 2");
        assertThat(api.post("TABLE guarded.shares", Map.of("consistency", "upstream"))
                        .status())
                .isEqualTo(422);
        api.sql("ALTER ALIAS guarded.a SET guarded.zero");
        api.assertSame(upstream, "TABLE guarded.a", "SELECT id, price - 10 AS price FROM guarded.items");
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
