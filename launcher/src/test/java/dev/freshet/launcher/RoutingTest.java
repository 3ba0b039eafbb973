package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.SharedServer;
import dev.freshet.testkit.TestDatabase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Keyspace ids and partitions, from upstream to HTTP. */
class RoutingTest {
    private static final Api API = SharedServer.api();
    private static TestDatabase upstream;

    @BeforeAll
    static void follow() {
        upstream = SharedServer.follow("routing", """
                CREATE TABLE items (id int PRIMARY KEY, sku text);
                INSERT INTO items SELECT n, 'test' || n % 50 FROM generate_series(1, 400) n;
                CREATE TABLE skus (sku text PRIMARY KEY);
                INSERT INTO skus VALUES ('test1');
                CREATE TABLE own (_keyspace_id int PRIMARY KEY);
                INSERT INTO own VALUES (7);
                CREATE TABLE log (line text);
                ALTER TABLE log REPLICA IDENTITY FULL;
                INSERT INTO log VALUES ('test1'), ('test1'), (NULL);
                """);
        API.sql("""
                CREATE SUBSOURCE routing.parted WITH (partitions = 5, partition_by = 'sku') AS SELECT * FROM routing.routing.items;
                CREATE MATERIALIZED VIEW routing.pairs AS
                  SELECT a.id, b.sku, b._keyspace_id FROM routing.items a JOIN routing.parted b USING (id);
                CREATE INDEX ON routing.parted (sku);
                """);
    }

    @Test
    void theIdIsFoundOnlyByItsName() {
        for (String query : List.of(
                "SELECT * FROM routing.%s",
                "SELECT t.*, to_jsonb(t) FROM routing.%s t",
                "SELECT * FROM routing.%s t (a, b)",
                "SELECT * FROM routing.%s NATURAL JOIN routing.skus",
                "SELECT * FROM (routing.skus s LEFT JOIN routing.%s USING (sku)) j",
                "SELECT * FROM routing.%s WHERE id IN (3, 4) OR sku = 'test9'",
                "SELECT * FROM routing.%s WHERE id > 390 ORDER BY id DESC LIMIT 3",
                "SELECT a.id, b.sku FROM routing.items a JOIN routing.%s b ON b.id = a.id + 1 WHERE a.id < 9")) {
            API.assertSame(upstream, query.formatted("parted"), query.formatted("items"));
        }
        API.assertSame(upstream, "SELECT _keyspace_id FROM routing.own");
        for (String from : List.of("skus", "parted", "pairs")) {
            assertThat(rows("SELECT DISTINCT _keyspace_id FROM routing." + from + " t WHERE sku = 'test1'"))
                    .containsExactly(List.of("\\xd01ab7e4d6978f0b"));
        }
        assertThat(rows("SELECT _keyspace_id, count(*) FROM routing.log GROUP BY 1 ORDER BY 1"))
                .containsExactly(List.of("\\x99e9d85137db46ef", "1"), List.of("\\xd01ab7e4d6978f0b", "2"));
        assertThat(rows("SELECT id, _keyspace_id FROM routing.parted GROUP BY id"))
                .hasSize(400);
        assertThat(API.post("SELECT _range FROM routing.parted", Map.of()).status())
                .isEqualTo(400);
        assertThat(page("parted", "limit=1").get("rows").get(0).propertyNames()).containsExactly("id", "sku");
        assertThat(API.sql("VERIFY SUBSOURCE routing.parted").get("rows")).isEmpty();
    }

    @Test
    void keyRangesDivideTheRows() {
        List<Integer> ids = new ArrayList<>();
        for (String range : List.of("-40", "40-8000", "8000-C0", "c0-")) {
            String query = "select=id,_keyspace_id&limit=70&keyRange=" + range;
            String[] ends = range.toLowerCase(Locale.ROOT).split("-", -1);
            for (JsonNode page = page("parted", query);
                    ;
                    page = page("parted", query + "&cursor=" + page.get("next").asString())) {
                for (JsonNode row : page.get("rows")) {
                    ids.add(row.get("id").asInt());
                    assertThat(row.get("_keyspace_id").asString())
                            .isBetween("\\x" + ends[0], "\\x" + (ends[1].isEmpty() ? "g" : ends[1]));
                }
                if (page.get("next").isNull()) {
                    break;
                }
            }
        }
        assertThat(ids).doesNotHaveDuplicates().hasSize(400);
        assertThat(rows("EXPLAIN ANALYZE SELECT * FROM routing.parted WHERE _keyspace_id >= '\\xd0'")
                        .toString())
                .contains("Seek routing.parted in some of 5 ranges", " chunks=1 ");
    }

    @Test
    void aRowWhoseKeyChangesMovesAtOneTime() {
        String where = "SELECT _keyspace_id FROM routing.parted WHERE id = 2";
        List<List<String>> before = rows(where);
        upstream.execute("UPDATE routing.items SET sku = 'test1' WHERE id = 2");
        // Every answer on the way has the row exactly once.
        await().pollInterval(Duration.ofMillis(1)).until(() -> {
            List<List<String>> seen = API.rows(where, Map.of());
            assertThat(seen).hasSize(1);
            return !seen.equals(before);
        });
        assertThat(rows(where)).containsExactly(List.of("\\xd01ab7e4d6978f0b"));
        API.assertSame(upstream, "SELECT id, sku FROM routing.pairs", "SELECT * FROM routing.items");
    }

    @ParameterizedTest
    @CsvSource({
        "parted, 4-8, not a range",
        "parted, 40, not a range",
        "parted, '', not a range",
        "parted, zz-, not a range",
        "parted, 000000000000000001-, not a range",
        "parted, 80-40, is empty",
        "parted, 40-4000, is empty",
        "pairs, -40, has no keyspace ids",
        "own, -40, hides its keyspace ids"
    })
    void aBadKeyRangeIsRefused(String relation, String range, String reason) {
        Api.Response response = API.get("/v1/relations/routing." + relation + "/rows?keyRange=" + range);
        assertThat(response.status()).isEqualTo(400);
        assertThat(response.body()).contains(reason);
    }

    @Test
    void partitionByMustNameAColumn() {
        Api.Response response = API.post(
                "CREATE SUBSOURCE routing.bad WITH (partition_by = 'sku') AS SELECT id FROM routing.routing.items",
                Map.of());
        assertThat(response.status()).isEqualTo(400);
        assertThat(response.body()).contains("partition_by", "Its columns are: id.");
    }

    private static List<List<String>> rows(String query) {
        return API.rows(query, Map.of("consistency", "upstream"));
    }

    private static JsonNode page(String relation, String query) {
        return API.get("/v1/relations/routing." + relation + "/rows?" + query).ok();
    }
}
