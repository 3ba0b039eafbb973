package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.SharedServer;
import dev.freshet.testkit.TestDatabase;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class VerifyTest {
    private static final Api API = SharedServer.api();
    private static final TestDatabase UPSTREAM = SharedServer.follow("checked", """
            CREATE TABLE keyed (id int PRIMARY KEY, price numeric);
            INSERT INTO keyed VALUES (1, 1.0), (2, 2), (3, 3);
            CREATE TABLE bag (n int);
            ALTER TABLE bag REPLICA IDENTITY FULL;
            INSERT INTO bag VALUES (1), (1), (1), (2);
            CREATE TABLE codes (id int PRIMARY KEY, code text);
            INSERT INTO codes VALUES (1, 'bad'), (2, 'worse');
            CREATE TABLE busy (id int PRIMARY KEY, n int);
            INSERT INTO busy SELECT g, 0 FROM generate_series(1, 20000) g;
            """);

    @Test
    void listsRowsThatAreMissingExtraOrDifferentUntilAResync() {
        assertThat(verify("keyed")).isEmpty();
        unseen(
                "keyed",
                "UPDATE keyed SET price = 1.00 WHERE id = 1; DELETE FROM keyed WHERE id = 2; INSERT INTO keyed VALUES (4, NULL)");

        assertThat(verify("keyed"))
                .containsExactly(
                        row("different", "{'id':1}", "{'id':1,'price':1.0}", "{'id':1,'price':1.00}"),
                        row("extra", "{'id':2}", "{'id':2,'price':2}", null),
                        row("missing", "{'id':4}", null, "{'id':4,'price':null}"));
        assertThat(API.rows("SELECT price FROM checked.keyed ORDER BY id", Map.of("consistency", "upstream")))
                .containsExactly(row("1.0"), row("2"), row("3"));

        API.sql("ALTER SOURCE checked RESYNC");
        assertThat(verify("keyed")).isEmpty();
        API.assertSame(UPSTREAM, "TABLE checked.keyed");
    }

    @Test
    void countsCopiesWithoutAKeyAndListsOnlyTheFirst() {
        assertThat(verify("bag")).isEmpty();
        unseen(
                "bag",
                "DELETE FROM bag WHERE n = 1; INSERT INTO bag VALUES (1); INSERT INTO bag SELECT 7 FROM generate_series(1, 1500)");

        JsonNode answer = API.sql("VERIFY SUBSOURCE checked.bag");
        assertThat(answer.get("rows")).hasSize(1000);
        assertThat(answer.at("/rows/1").toString()).isEqualTo("[\"extra\",null,\"{\\\"n\\\":1}\",null]");
        assertThat(answer.at("/notices/0").asString())
                .endsWith("1500 missing, 2 extra, 0 different; the first 1000 are listed");
    }

    @Test
    void comparesRowErrorsAsRows() {
        API.sql("CREATE SUBSOURCE checked.numbers AS SELECT id, code::int FROM checked.checked.codes");
        assertThat(verify("numbers")).isEmpty();
        unseen("codes", "UPDATE codes SET code = 'worst' WHERE id = 2");

        assertThat(verify("numbers")).singleElement().satisfies(difference -> {
            assertThat(difference.get(0)).isEqualTo("different");
            assertThat(difference.get(2)).contains("invalid_value", "worse");
            assertThat(difference.get(3)).contains("invalid_value", "worst");
        });
    }

    @Test
    void findsOnlyTheDriftWhileWritesGoOn() {
        assertThat(verify("busy")).isEmpty();
        unseen("busy", "UPDATE busy SET n = -1 WHERE id = 20000");
        AtomicBoolean writing = new AtomicBoolean(true);
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
            for (int round = 0; writing.get(); round++) {
                UPSTREAM.rows("WITH changed AS (UPDATE checked.busy SET n = n + 1 WHERE id IN (1, 2 + " + round % 9999
                        + ")) INSERT INTO checked.busy VALUES (" + (30_000 + round) + ", 0) RETURNING id");
            }
        });
        try {
            for (int round = 0; round < 2; round++) {
                assertThat(verify("busy"))
                        .containsExactly(row("different", "{'id':20000}", "{'id':20000,'n':0}", "{'id':20000,'n':-1}"));
            }
        } finally {
            writing.set(false);
            writer.join();
        }
    }

    @Test
    void refusesWhatItCannotCompare() {
        SharedServer.follow("resting", "CREATE TABLE t (id int PRIMARY KEY)");
        API.sql("CREATE MATERIALIZED VIEW resting.v AS SELECT * FROM resting.t; ALTER SOURCE resting PAUSE");

        assertThat(API.post("VERIFY SUBSOURCE resting.nothing", Map.of()).body())
                .contains("unknown_name");
        assertThat(API.post("VERIFY SUBSOURCE resting.v", Map.of()).body()).contains("is a view");
        assertThat(API.post("VERIFY SUBSOURCE resting.t", Map.of()).body()).contains("not_ready", "paused");
    }

    private static List<List<String>> verify(String subsource) {
        return API.rows("VERIFY SUBSOURCE checked." + subsource, Map.of());
    }

    /** Changes a table behind the stream's back: for one transaction it counts as unlogged, so no WAL is written. */
    private static void unseen(String table, String changes) {
        UPSTREAM.execute("""
                SET search_path = checked; BEGIN;
                UPDATE pg_class SET relpersistence = 'u' WHERE oid = '%1$s'::regclass;
                %2$s;
                UPDATE pg_class SET relpersistence = 'p' WHERE oid = '%1$s'::regclass;
                COMMIT""".formatted(table, changes));
    }

    private static List<String> row(String... values) {
        return Arrays.stream(values)
                .map(value -> value == null ? null : value.replace('\'', '"'))
                .toList();
    }
}
