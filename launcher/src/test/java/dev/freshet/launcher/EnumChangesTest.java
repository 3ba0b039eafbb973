package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.SharedServer;
import dev.freshet.testkit.TestDatabase;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class EnumChangesTest {
    private static final String TABLES = """
            CREATE TYPE mood AS ENUM ('sad', 'glad');
            CREATE TABLE t (m mood, id int, past mood[], PRIMARY KEY (m, id));
            CREATE TABLE u (id int PRIMARY KEY, m mood);
            INSERT INTO t VALUES ('sad', 1, '{glad}'), ('glad', 2, '{sad,glad}');
            INSERT INTO u VALUES (1, 'sad'), (2, 'glad')""";

    private static final Map<String, String> VIEWS = Map.of(
            "extremes", "SELECT min(m) AS low, max(m) AS high FROM moods.t",
            "ranked", "SELECT m, id, past, rank() OVER (ORDER BY m) FROM moods.t",
            "paired", "SELECT count(*) FROM moods.t JOIN moods.u USING (m)",
            "named", "SELECT id, 'sad'::moods.mood AS label FROM moods.t WHERE m = 'sad'");

    private final Api api = SharedServer.api();

    @Test
    void addedAndRenamedLabelsReachSubsourcesAndViewsWithNoFailedRead() {
        TestDatabase upstream = SharedServer.follow("moods", TABLES);
        VIEWS.forEach((name, query) -> {
            upstream.execute("CREATE VIEW moods." + name + " AS " + query);
            api.sql("CREATE MATERIALIZED VIEW moods." + name + " AS " + query);
        });
        assertSame(upstream);
        long before = api.sql("TABLE moods.t").get("time").asLong();
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Void> reads = CompletableFuture.runAsync(() -> {
            while (!done.get()) {
                api.sql("SELECT * FROM moods.t, moods.extremes ORDER BY m");
            }
        });

        try {
            upstream.execute(
                    "ALTER TYPE moods.mood ADD VALUE 'worst' BEFORE 'sad'; ALTER TYPE moods.mood ADD VALUE 'fine' AFTER 'sad'");
            upstream.execute(
                    "INSERT INTO moods.t VALUES ('worst', 3, '{fine}'), ('fine', 4, NULL); UPDATE moods.u SET m = 'fine' WHERE id = 2");
            assertSame(upstream);
            assertThat(api.rows(
                            "SELECT statement FROM freshet.commands WHERE statement LIKE '%moods.%resyncs%'", Map.of()))
                    .isEmpty();

            upstream.execute(
                    "ALTER TYPE moods.mood RENAME VALUE 'sad' TO 'blue'; INSERT INTO moods.t VALUES ('blue', 5, '{blue}')");
            assertSame(upstream);

            // The stream has a label that the upstream's catalog never showed.
            upstream.execute("ALTER TYPE moods.mood ADD VALUE 'brief'");
            upstream.execute(
                    "INSERT INTO moods.t VALUES ('brief', 6, NULL); ALTER TYPE moods.mood RENAME VALUE 'brief' TO 'best'");
            assertSame(upstream);
        } finally {
            done.set(true);
        }
        reads.join();

        assertThat(api.rows("SELECT m FROM moods.t ORDER BY m", Map.of("asOf", before)))
                .containsExactly(List.of("sad"), List.of("glad"));
        api.sql("CREATE SUBSOURCE moods.later AS SELECT * FROM moods.moods.u");
        api.assertSame(
                upstream,
                "SELECT t.id FROM moods.t JOIN moods.later USING (m)",
                "SELECT t.id FROM moods.t JOIN moods.u USING (m)");
    }

    @Test
    void aNewSubsourceThatSeesNewLabelsFirstPassesThemToTheOthers() {
        TestDatabase upstream = SharedServer.follow("early", TABLES);
        api.sql("CREATE MATERIALIZED VIEW early.highest AS SELECT max(m) FROM early.t");
        api.assertSame(upstream, "TABLE early.highest", "SELECT max(m) FROM early.t");
        api.pause("early");
        upstream.execute("ALTER TYPE early.mood ADD VALUE 'best'; ALTER TYPE early.mood RENAME VALUE 'sad' TO 'blue'");
        upstream.execute("INSERT INTO early.t VALUES ('best', 3, '{blue}'); INSERT INTO early.u VALUES (3, 'best')");

        api.sql("""
                CREATE SUBSOURCE early.t2 AS SELECT * FROM early.early.t;
                CREATE MATERIALIZED VIEW early.pairs AS SELECT u.id, m FROM early.t2 JOIN early.u USING (m);
                ALTER SOURCE early RESUME""");

        api.assertSame(upstream, "TABLE early.t");
        api.assertSame(upstream, "TABLE early.highest", "SELECT max(m) FROM early.t");
        api.assertSame(upstream, "TABLE early.pairs", "SELECT u.id, m FROM early.t JOIN early.u USING (m)");
    }

    @Test
    void labelsThatChangeTheirOrderBreakTheSubsource() {
        TestDatabase upstream = SharedServer.follow("swaps", TABLES);
        api.assertSame(upstream, "TABLE swaps.u");

        upstream.execute("""
                BEGIN; ALTER TYPE swaps.mood RENAME VALUE 'sad' TO 'x'; ALTER TYPE swaps.mood RENAME VALUE 'glad' TO 'sad';
                ALTER TYPE swaps.mood RENAME VALUE 'x' TO 'glad'; COMMIT""");

        Api.Response answer = api.post("TABLE swaps.u", Map.of("consistency", "upstream"));
        assertThat(answer.status()).isEqualTo(409);
        assertThat(answer.body()).contains("swaps.mood", "changed their order");
    }

    private void assertSame(TestDatabase upstream) {
        api.assertSame(upstream, "TABLE moods.t");
        api.assertSame(upstream, "SELECT array_agg(id ORDER BY m DESC, id) FROM moods.t");
        VIEWS.keySet().forEach(name -> api.assertSame(upstream, "TABLE moods." + name));
    }
}
