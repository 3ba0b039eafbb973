package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.LIST;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.SharedServer;
import dev.freshet.testkit.TestDatabase;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Reads and views through every kind of alias, against what PostgreSQL answers for the same union. */
class AliasReadsTest {
    private static final Api API = SharedServer.api();
    private static final Map<String, String> NO_FIELDS = Map.of();
    private static TestDatabase upstream;

    @BeforeAll
    static void follow() {
        upstream = SharedServer.follow("logical", """
                CREATE TABLE eu (id int PRIMARY KEY, day date, amount int, vat int);
                CREATE TABLE us (id bigint PRIMARY KEY, amount numeric, state text, day date);
                INSERT INTO eu SELECT n, date '2020-01-01' + n / 20, n % 7, n FROM generate_series(1, 20000) n;
                INSERT INTO us SELECT n, n % 5 + 0.5, 's' || n % 3, date '2020-01-01' + n / 20 FROM generate_series(19001, 39000) n;
                CREATE VIEW every AS SELECT id, day, amount, vat, NULL AS state FROM eu UNION ALL SELECT id, day, amount, NULL, state FROM us;
                CREATE TABLE old1 (id int PRIMARY KEY, at int);
                CREATE TABLE old2 (id int PRIMARY KEY, at bigint);
                CREATE TABLE recent (id int PRIMARY KEY, at int);
                CREATE TABLE odd (id text PRIMARY KEY, doc json);
                INSERT INTO odd VALUES ('x', '{}');
                """);
        API.sql("""
                CREATE ALIAS logical.one FOR logical.eu;
                CREATE ALIAS logical.every FOR ALL (logical.one, logical.us);
                CREATE ALIAS logical.picky FOR ALL (logical.eu, logical.us) WITH (missing_columns = 'skip_member');
                CREATE ALIAS logical.tiered FOR HISTORY (logical.eu) LIVE (logical.us) BOUNDARY ON day;
                CREATE SUBSOURCE logical.low AS SELECT id, amount FROM logical.logical.eu WHERE amount IN (0, 2, 4);
                CREATE SUBSOURCE logical.high AS SELECT id, amount FROM logical.logical.eu WHERE amount > 4;
                CREATE ALIAS logical.bands FOR ALL (logical.low, logical.high);
                CREATE SUBSOURCE logical.failing AS SELECT id, day, 1 / amount AS amount FROM logical.logical.eu;
                """);
    }

    @Test
    void oneTargetHasTheTargetsPlan() {
        for (String query : List.of(
                "SELECT * FROM logical.%s WHERE id = 7",
                "SELECT id, amount, _keyspace_id FROM logical.%s GROUP BY id",
                "SELECT a.id FROM logical.%s a JOIN logical.us b USING (id) WHERE b.state = 's1'")) {
            assertThat(plan("EXPLAIN " + query.formatted("one"))).isEqualTo(plan("EXPLAIN " + query.formatted("eu")));
        }
        assertThat(API.rows(
                        "SELECT o._member FROM logical.us LEFT JOIN logical.one o USING (id) WHERE id IN (20000, 20001) ORDER BY id",
                        NO_FIELDS))
                .containsExactly(List.of("logical.eu"), Collections.singletonList(null));
    }

    @Test
    void allIsTheUnionByName() {
        for (String query : List.of(
                "SELECT * FROM logical.every WHERE id BETWEEN 18990 AND 19010",
                "SELECT state, count(vat), sum(amount), max(day) FROM logical.every GROUP BY state",
                "SELECT amount, id FROM logical.every ORDER BY id DESC, amount LIMIT 5 OFFSET 19998",
                "SELECT min(id) FROM logical.every",
                "SELECT id FROM logical.every e WHERE id < 9 AND EXISTS (SELECT FROM logical.every WHERE id = e.id + 38995)")) {
            API.assertSame(upstream, query);
        }
        assertThat(API.rows("SELECT _member, count(*) FROM logical.every GROUP BY 1 ORDER BY 1", NO_FIELDS))
                .containsExactly(List.of("logical.one", "20000"), List.of("logical.us", "20000"));
    }

    @Test
    void namingAColumnSkipsTheMembersThatLackIt() {
        API.assertSame(
                upstream,
                "SELECT * FROM logical.picky WHERE id = 19500",
                "SELECT * FROM logical.every WHERE id = 19500");
        API.assertSame(
                upstream, "SELECT count(*) FROM logical.picky p WHERE p.vat IS NULL", "SELECT 0::bigint AS count");
        API.assertSame(
                upstream, "SELECT count(*) FROM (SELECT vat, state FROM logical.picky) s", "SELECT 0::bigint AS count");
        API.assertSame(
                upstream,
                "SELECT a.vat, b.id FROM logical.picky a JOIN logical.picky b USING (id) WHERE id = 19500",
                "SELECT a.vat, b.id FROM logical.eu a JOIN logical.every b USING (id) WHERE id = 19500");
        assertThat(API.get("/v1/relations/logical.picky/rows?id=eq.19500").ok().get("rows"))
                .hasSize(2);
        assertThat(API.get("/v1/relations/logical.picky/rows?id=eq.19500&select=state,_member")
                        .ok()
                        .get("rows"))
                .hasSize(1);
    }

    @Test
    void aColumnThatAStarPassesOnIsNamedWhereverItsNameIsUsed() {
        for (String query : List.of(
                "SELECT * FROM logical.picky WHERE id = 19500 ORDER BY state",
                "SELECT DISTINCT ON (state) * FROM logical.picky WHERE id = 19500",
                "SELECT state FROM (SELECT * FROM (TABLE logical.picky) a) b WHERE id = 19500",
                "WITH a (id, d, m, v, s) AS (TABLE logical.picky) SELECT s FROM a WHERE id = 19500",
                "SELECT state FROM (TABLE logical.picky UNION TABLE logical.picky) a WHERE id = 19500")) {
            assertThat(API.rows(query, NO_FIELDS))
                    .as(query)
                    .singleElement()
                    .asInstanceOf(LIST)
                    .contains("s0");
        }
        assertThat(API.rows("SELECT id FROM (TABLE logical.picky) a WHERE id = 19500", NO_FIELDS))
                .hasSize(2);
        assertThat(API.get("/v1/relations/logical.picky/rows?id=eq.19500&order=state")
                        .ok()
                        .get("rows"))
                .hasSize(1);
    }

    @Test
    void anyReadsOnlyItsServingMemberWithTheColumnsOfAll() {
        API.sql("CREATE ALIAS logical.either FOR ANY (logical.us, logical.failing)");
        API.assertSame(
                upstream,
                "SELECT id, amount FROM logical.either GROUP BY id HAVING id < 19009",
                "SELECT id, amount FROM logical.us WHERE id < 19009");
        assertThat(API.rows(
                        "SELECT member, role FROM freshet.aliases WHERE schema = 'logical' AND name = 'either' ORDER BY position",
                        NO_FIELDS))
                .containsExactly(List.of("us", "serving"), List.of("failing", "standby"));
        assertThat(API.rows(
                        "SELECT kind, status FROM freshet.relations WHERE schema = 'logical' AND name = 'either'",
                        NO_FIELDS))
                .containsExactly(List.of("alias", "ready"));
        assertThat(API.rows(
                        "SELECT type FROM freshet.columns WHERE schema = 'logical' AND relation = 'either' ORDER BY position",
                        NO_FIELDS))
                .containsExactly(List.of("bigint"), List.of("numeric"), List.of("text"), List.of("date"));
    }

    @Test
    void theBoundaryMovesInReadsAndViews() {
        Map<String, String> edges = Map.of(
                "", "greatest((SELECT max(at) FROM logical.old1), (SELECT max(at) FROM logical.old2))",
                "WITH (boundary = 'min')",
                        "least((SELECT max(at) FROM logical.old1), (SELECT max(at) FROM logical.old2))",
                "AT '10'", "10");
        Map<String, String> expected = new HashMap<>();
        edges.forEach((option, edge) -> {
            String name = "logical.split" + expected.size();
            API.sql("""
                    CREATE ALIAS %1$s FOR HISTORY (logical.old1, logical.old2) LIVE (logical.recent) BOUNDARY ON at %2$s;
                    CREATE MATERIALIZED VIEW %1$s_view AS SELECT * FROM %1$s""".formatted(name, option));
            expected.put(name, """
                    SELECT * FROM (TABLE logical.old1 UNION ALL TABLE logical.old2) h WHERE at <= %1$s
                    UNION ALL SELECT * FROM logical.recent WHERE (at <= %1$s) IS NOT TRUE""".formatted(edge));
        });
        for (String change : List.of(
                "INSERT INTO recent SELECT n, nullif(n, 3) FROM generate_series(1, 30) n",
                "INSERT INTO old1 SELECT n, nullif(n, 2) FROM generate_series(1, 8) n",
                "INSERT INTO old2 SELECT n, n FROM generate_series(5, 20) n; UPDATE recent SET at = at + 5 WHERE id % 2 = 0",
                "DELETE FROM old2 WHERE at > 6; DELETE FROM recent WHERE id = 7",
                "UPDATE old1 SET at = 99 WHERE id = 1",
                "DELETE FROM old1 WHERE at IS NOT NULL; DELETE FROM old2")) {
            upstream.execute("SET search_path = logical; " + change);
            expected.forEach((name, query) -> {
                API.assertSame(upstream, "SELECT * FROM " + name, query);
                API.assertSame(upstream, "SELECT * FROM " + name + "_view", query);
            });
        }
    }

    @Test
    void aMemberThatIsRuledOutIsNotRead() {
        assertThat(plan("EXPLAIN SELECT * FROM logical.every WHERE _member = 'logical.us'"))
                .contains("logical.us")
                .doesNotContain("logical.eu");
        assertThat(plan("EXPLAIN SELECT * FROM logical.bands WHERE amount = 2"))
                .contains("logical.low")
                .doesNotContain("logical.high");
        assertThat(plan("EXPLAIN SELECT * FROM logical.bands WHERE amount >= 5"))
                .contains("logical.high")
                .doesNotContain("logical.low");
        API.assertSame(
                upstream,
                "SELECT count(*) FROM logical.bands WHERE amount >= 4",
                "SELECT count(*) FROM logical.eu WHERE amount >= 4");
        assertThat(plan("EXPLAIN ANALYZE SELECT * FROM logical.every WHERE day = $1", "2020-01-05"))
                .containsPattern("logical.eu .*chunks=1 ")
                .containsPattern("logical.us .*chunks=0 ");
        assertThat(plan("EXPLAIN ANALYZE SELECT * FROM logical.every WHERE _member = $1", "logical.us"))
                .containsPattern("logical.eu .*chunks=0 ");
    }

    @Test
    void lookupsAndFirstRowsGoDownToEachMember() {
        for (String alias : List.of("every", "tiered")) {
            assertThat(plan("EXPLAIN SELECT * FROM logical." + alias + " WHERE id = $1", "5"))
                    .contains("Seek logical.eu", "Seek logical.us");
            assertThat(plan("EXPLAIN ANALYZE SELECT amount, id FROM logical." + alias + " ORDER BY id LIMIT $1", "3"))
                    .containsPattern("logical.eu .*chunks=1 ")
                    .containsPattern("logical.us .*chunks=1 ");
        }
    }

    @Test
    void metricsHaveLogicalNamesForQueriesAndPhysicalOnesForScans() {
        API.sql("SELECT count(*) FROM logical.bands");
        assertThat(API.get("/actuator/prometheus").body())
                .containsPattern("freshet_query_relation_seconds_count\\{.*relation=\"logical.bands\"")
                .containsPattern("freshet_query_scanned_rows_total\\{.*relation=\"logical.low\"")
                .doesNotContainPattern("freshet_query_relation_seconds_count\\{.*relation=\"logical.low\"")
                .doesNotContainPattern("freshet_query_scanned_rows_total\\{.*relation=\"logical.bands\"");
    }

    @Test
    void pagesKeepTheMeaningOfTheFirst() {
        API.sql("CREATE ALIAS logical.paged FOR logical.eu");
        String route = "/v1/relations/logical.paged/rows?select=id&limit=1";
        JsonNode first = API.get(route).ok();
        API.sql("ALTER ALIAS logical.paged SET logical.us");
        assertThat(API.get(route + "&cursor=" + first.get("next").asString())
                        .ok()
                        .get("rows")
                        .toString())
                .containsPattern("\\D2\\D");
        assertThat(API.get(route).ok().get("rows").toString()).contains("19001");
    }

    @Test
    void membersThatDoNotFitAreRefusedByName() {
        Map.of(
                        "ALL (logical.eu, logical.odd)",
                                "column \"id\" cannot be matched: integer in \"logical.eu\", text in \"logical.odd\"",
                        "HISTORY (logical.eu) LIVE (logical.us) BOUNDARY ON vat",
                                "\"vat\" does not exist in \"logical.us\"",
                        "HISTORY (logical.odd) LIVE (logical.odd2) BOUNDARY ON doc", "json, which has no order",
                        "HISTORY (logical.eu) LIVE (logical.us) BOUNDARY ON day AT 'soon'",
                                "AT does not fit boundary column \"day\"")
                .forEach((target, cause) -> {
                    Api.Response refusal = API.post(
                            "CREATE ALIAS logical.odd2 FOR logical.odd; CREATE ALIAS logical.bad FOR " + target,
                            NO_FIELDS);
                    assertThat(refusal.status()).isBetween(400, 409);
                    assertThat(refusal.json().get("detail").asString()).contains("logical.bad", cause);
                });
    }

    private static String plan(String explain, String... parameters) {
        return API.rows(explain, Map.of("params", List.of(parameters))).stream()
                .map(row -> row.get(0))
                .collect(Collectors.joining("\n"));
    }
}
