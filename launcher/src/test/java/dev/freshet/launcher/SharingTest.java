package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.FreshetProcess;
import dev.freshet.launcher.harness.SharedServer;
import dev.freshet.testkit.TestDatabase;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Several subsources of one table: the steps and the mirror that they share. */
class SharingTest {
    private static final Map<String, String> FRESH = Map.of("consistency", "upstream");

    private final Api api = SharedServer.api();

    @Test
    void aSharedStepFailsOnlyThoseWhoNeedItForThatRow() {
        TestDatabase upstream = SharedServer.follow("meters", """
                CREATE TABLE t (id int PRIMARY KEY, ok bool, reading text);
                INSERT INTO t SELECT i, i % 3 > 0, i FROM generate_series(1, 9000) i""");
        Map<String, String> selections = Map.of(
                "every", "SELECT id, reading::int AS n FROM %s",
                "filtered", "SELECT id, reading::int * 2 AS n FROM %s WHERE ok",
                "guarded", "SELECT id, CASE WHEN id > 3 THEN reading::int * 2 END AS n FROM %s");
        selections.forEach((name, query) ->
                api.sql("CREATE SUBSOURCE meters." + name + " AS " + query.formatted("meters.meters.t")));
        Consumer<String> check = name -> api.assertSame(
                upstream, "TABLE meters." + name, selections.get(name).formatted("meters.t"));
        selections.keySet().forEach(check);

        upstream.execute("UPDATE meters.t SET reading = CASE id WHEN 3 THEN 'none' ELSE (id + 1)::text END");
        check.accept("filtered");
        check.accept("guarded");
        assertThat(api.post("TABLE meters.every", FRESH).body()).contains("none");
        upstream.execute("UPDATE meters.t SET reading = '7', ok = NOT ok WHERE id < 100");
        selections.keySet().forEach(check);

        assertThat(explain("meters.filtered"))
                .containsExactly(
                        "Decode: meters.t (id, ok, reading)  [shared with meters.every, meters.guarded, meters.t]",
                        "Step #1: ok::boolean  [shared with meters.t]",
                        "Filter: #1",
                        "Step #2: id::integer  [shared with meters.every, meters.guarded, meters.t]",
                        "Step #3: reading::integer  [shared with meters.every, meters.guarded]",
                        "Step #4: #3 * 2  [shared with meters.guarded]",
                        "Select: #2 AS id, #4 AS n");
        assertThat(api.post("EXPLAIN SUBSOURCE meters.nothing", Map.of()).body())
                .contains("unknown_name", "meters.nothing");
    }

    @Test
    void aColumnLeavesTheMirrorWithItsLastReader() {
        TestDatabase upstream = SharedServer.follow("people", """
                CREATE TABLE t (id int PRIMARY KEY, name text, secret text);
                INSERT INTO t SELECT i, 'name ' || i, md5(i::text) FROM generate_series(1, 500) i""");
        api.sql("CREATE SUBSOURCE people.names AS SELECT name FROM people.people.t");
        api.assertSame(upstream, "TABLE people.names", "SELECT name FROM people.t");

        api.sql("DROP SUBSOURCE people.t");
        await().atMost(FreshetProcess.PATIENCE).untilAsserted(() -> {
            upstream.execute("UPDATE people.t SET name = name || '+' WHERE id < 4");
            api.assertSame(upstream, "TABLE people.names", "SELECT name FROM people.t");
            assertThat(explain("people.names")).startsWith("Decode: people.t (id, name)");
        });
        upstream.execute("ALTER TABLE people.t DROP secret; DELETE FROM people.t WHERE id > 400");
        api.assertSame(upstream, "TABLE people.names", "SELECT name FROM people.t");
    }

    private List<String> explain(String subsource) {
        return api.rows("EXPLAIN SUBSOURCE " + subsource, Map.of()).stream()
                .map(row -> row.get(0))
                .toList();
    }
}
