package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.FreshetProcess;
import dev.freshet.launcher.harness.SharedServer;
import dev.freshet.testkit.TestDatabase;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** {@code FOR ANY}: the catalog swaps to the first healthy member, and back. */
class FailoverTest {
    private static final Api API = SharedServer.api();
    private static final String PRICES = """
    CREATE TABLE prices (id int PRIMARY KEY, copy text, cents text);
    INSERT INTO prices VALUES (1, '%s', '100')""";

    @Test
    void failsOverFromAStaleSourceAndBack() {
        TestDatabase first = SharedServer.follow("any_first", PRICES.formatted("first"));
        TestDatabase spare = SharedServer.follow("any_spare", PRICES.formatted("spare"));
        API.sql("""
    CREATE ALIAS any_first.either FOR ANY (any_first.prices, any_spare.prices) WITH (max_staleness = '10 seconds');
    CREATE MATERIALIZED VIEW any_first.copies AS SELECT DISTINCT copy FROM any_first.either""");
        awaitServing("any_first", "first");
        long before = API.sql("SELECT * FROM any_first.either").get("time").asLong();

        API.pause("any_first");
        awaitServing("any_first", "spare");
        spare.execute("INSERT INTO any_spare.prices VALUES (2, 'spare', '200')");
        API.assertSame(spare, "SELECT * FROM any_first.either", "SELECT * FROM any_spare.prices");
        assertThat(lastSwap("any_first")).contains("any_spare.prices", "source \"any_first\" is paused");
        assertThat(API.rows("SELECT copy FROM any_first.either", Map.of("asOf", before)))
                .containsExactly(List.of("first"));

        API.sql("ALTER SOURCE any_first RESUME");
        awaitServing("any_first", "first");
        API.assertSame(first, "SELECT * FROM any_first.either", "SELECT * FROM any_first.prices");
        assertThat(lastSwap("any_first")).contains("any_first.prices", "it is healthy");
    }

    @Test
    void failsOverFromErrorsBehindAliasesAndViews() {
        TestDatabase upstream = SharedServer.follow(
                "any_errors",
                PRICES.formatted("first")
                        + "; CREATE TABLE spare AS SELECT id, 'spare' AS copy FROM prices; ALTER TABLE spare ADD PRIMARY KEY (id)");
        API.sql("""
    CREATE SUBSOURCE any_errors.typed AS SELECT id, copy, cents::int FROM any_errors.any_errors.prices;
    CREATE SUBSOURCE any_errors.lenient WITH (on_error = 'skip') AS SELECT id, copy, cents::int FROM any_errors.any_errors.prices;
    CREATE MATERIALIZED VIEW any_errors.shown AS SELECT id, copy FROM any_errors.typed;
    CREATE ALIAS any_errors.nested FOR any_errors.shown;
    CREATE ALIAS any_errors.either FOR ANY (any_errors.nested, any_errors.spare);
    CREATE ALIAS any_errors.other FOR ANY (any_errors.typed, any_errors.spare);
                CREATE MATERIALIZED VIEW any_errors.copies AS
                    SELECT copy FROM any_errors.either INTERSECT SELECT copy FROM any_errors.other""");
        awaitServing("any_errors", "first");

        upstream.execute("INSERT INTO any_errors.prices VALUES (2, 'first', 'free')");
        awaitServing("any_errors", "spare");
        assertThat(lastSwap("any_errors")).contains("any_errors.shown", "free");

        // A new alias needs no failover, and an error that is skipped is none.
        long created = API.sql("""
    CREATE ALIAS any_errors.late FOR ANY (any_errors.typed, any_errors.spare);
    CREATE ALIAS any_errors.tolerant FOR ANY (any_errors.lenient, any_errors.spare)""").get("time").asLong();
        assertThat(API.rows(
                        "SELECT l.copy, t.copy FROM any_errors.late l, any_errors.tolerant t", Map.of("asOf", created)))
                .containsExactly(List.of("spare", "first"));

        upstream.execute("DELETE FROM any_errors.prices WHERE id = 2");
        awaitServing("any_errors", "first");

        // Whichever alias goes first, the view on both is still broken by the other.
        upstream.execute("ALTER TABLE any_errors.prices DROP COLUMN cents; UPDATE any_errors.prices SET id = 3");
        awaitServing("any_errors", "spare");
    }

    @Test
    void staysWhereItIsWithNoHealthyMember() {
        TestDatabase upstream = SharedServer.follow("any_none", PRICES.formatted("1"));
        API.sql("""
    CREATE SUBSOURCE any_none.a AS SELECT 'a' AS copy, cents::int AS n FROM any_none.any_none.prices;
    CREATE SUBSOURCE any_none.b AS SELECT 'b' AS copy, copy::int AS n FROM any_none.any_none.prices;
    CREATE SUBSOURCE any_none.c AS SELECT 'c' AS copy, 0 AS n FROM any_none.any_none.prices;
    CREATE ALIAS any_none.either FOR ANY (any_none.a, any_none.b);
    CREATE ALIAS any_none.witness FOR ANY (any_none.b, any_none.c);
    CREATE MATERIALIZED VIEW any_none.copies AS SELECT copy FROM any_none.either""");
        upstream.execute("UPDATE any_none.prices SET cents = 'bad in a'");
        awaitServing("any_none", "b");
        awaitCopy("any_none.witness", "b");

        upstream.execute("UPDATE any_none.prices SET copy = 'bad in b'");
        // The catalog has seen the error once it has moved the other alias.
        awaitCopy("any_none.witness", "c");
        assertThat(API.post("SELECT * FROM any_none.either", Map.of()).body()).contains("bad in b");

        upstream.execute("UPDATE any_none.prices SET cents = '1'");
        awaitServing("any_none", "a");
    }

    /** Waits for the alias of a schema, and for the view on it. */
    private static void awaitServing(String schema, String copy) {
        awaitCopy(schema + ".either", copy);
        awaitCopy(schema + ".copies", copy);
    }

    private static void awaitCopy(String relation, String copy) {
        await().atMost(FreshetProcess.PATIENCE)
                .pollInSameThread()
                .untilAsserted(() -> assertThat(API.rows("SELECT DISTINCT copy FROM " + relation, Map.of()))
                        .containsExactly(List.of(copy)));
    }

    private static String lastSwap(String schema) {
        return API.rows(
                        "SELECT statement FROM freshet.commands WHERE who = 'failover' AND statement LIKE $1 ORDER BY time DESC LIMIT 1",
                        Map.of("params", List.of("%" + schema + ".either%")))
                .get(0)
                .get(0);
    }
}
