package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.SharedServer;
import dev.freshet.testkit.TestDatabase;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What views do beyond giving PostgreSQL's answer: time, errors, limits and plans. */
class ViewsTest {
    private static final Map<String, String> FRESH = Map.of("consistency", "upstream");
    private static final Api API = SharedServer.api();
    private static final TestDatabase UPSTREAM = SharedServer.follow("views", """
            CREATE TABLE visit (id int PRIMARY KEY, at timestamptz);
            CREATE TABLE link (src int, dst int, PRIMARY KEY (src, dst));
            CREATE TABLE size (id int PRIMARY KEY, n int);
            CREATE TABLE ratio (id int PRIMARY KEY, a int, b int);
            INSERT INTO link VALUES (1, 2), (2, 3);
            INSERT INTO size VALUES (1, 3);
            INSERT INTO ratio VALUES (1, 6, 3);
            """);

    @Test
    void aRowLeavesAtItsExactTimeWithNoUpstreamWrite() {
        API.sql(
                "CREATE MATERIALIZED VIEW views.recent AS SELECT count(*) FROM views.visit WHERE at > now() - interval '1 hour'");
        API.rows("TABLE views.recent", FRESH);
        long leaves = Long.parseLong(UPSTREAM.value("""
                INSERT INTO views.visit VALUES (1, now() - interval '59 minutes 56 seconds')
                RETURNING (extract(epoch FROM at + interval '1 hour') * 1000000)::bigint"""));

        assertThat(API.rows("TABLE views.recent", Map.of("asOf", leaves))).containsExactly(List.of("0"));
        assertThat(API.rows("TABLE views.recent", Map.of("asOf", leaves - 1)))
                .isEqualTo(API.rows("SELECT count(*) FROM views.visit", Map.of("asOf", leaves - 1)));
        assertThat(API.post("CREATE MATERIALIZED VIEW views.stamped AS SELECT now(), id FROM views.visit", Map.of())
                        .body())
                .contains("now()", "position");
    }

    @Test
    void aDivisionByZeroNamesItsViewAndHeals() {
        API.sql("CREATE MATERIALIZED VIEW views.quotient AS SELECT a / b AS q FROM views.ratio");
        UPSTREAM.execute("UPDATE views.ratio SET b = 0");
        Api.Response failed = API.post("TABLE views.quotient", FRESH);
        assertThat(failed.status()).isEqualTo(422);
        assertThat(failed.body()).contains("division by zero", "views.quotient");

        UPSTREAM.execute("UPDATE views.ratio SET b = 2");
        assertThat(API.rows("TABLE views.quotient", FRESH)).containsExactly(List.of("3"));
    }

    @Test
    void anEndlessRecursionIsAnErrorOfItsViewAlone() {
        String walk =
                "WITH RECURSIVE w (node) AS (SELECT 1 UNION %s SELECT dst FROM w JOIN views.link ON src = node) TABLE w";
        API.sql("CREATE MATERIALIZED VIEW views.paths AS " + walk.formatted("ALL"));
        API.sql("CREATE MATERIALIZED VIEW views.nodes AS " + walk.formatted(""));
        UPSTREAM.execute("INSERT INTO views.link VALUES (3, 1)");
        assertThat(API.post("TABLE views.paths", FRESH).json().get("code").asString())
                .isEqualTo("iteration_limit");
        API.assertSame(UPSTREAM, "TABLE views.nodes", walk.formatted(""));

        UPSTREAM.execute("DELETE FROM views.link WHERE src = 3");
        API.assertSame(UPSTREAM, "TABLE views.paths", walk.formatted("ALL"));
    }

    @Test
    void workBeyondItsBudgetIsStoppedAndTheServerLivesOn() {
        String huge = "SELECT g, repeat('x', 2000) || g AS filler FROM views.size, generate_series(1, n * 100000000) g";
        assertThat(API.post(huge + " ORDER BY filler", Map.of()).body()).contains("too_large", "more memory");
        assertThat(API.post("SELECT count(*) FROM generate_series(1, 1000000000000)", Map.of("timeoutSeconds", 1))
                        .status())
                .isEqualTo(504);

        API.sql("CREATE MATERIALIZED VIEW views.huge AS " + huge);
        assertThat(API.post("TABLE views.huge", Map.of()).body()).contains("views.huge", "more memory");
        API.sql("DROP MATERIALIZED VIEW views.huge");
        API.assertSame(UPSTREAM, "TABLE views.size");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiterString = " ==> ", quoteCharacter = '`', textBlock = """
            (runner = 'flink') AS TABLE views.size ==> --flink-url
            (runner = 'spark') AS TABLE views.size ==> must be 'local' or 'flink'
            (parallelism = 2) AS TABLE views.size ==> applies only with runner = 'flink'
            (runner = 'flink', parallelism = 0) AS TABLE views.size ==> from 1 to 256
            (runner = 'flink') AS WITH RECURSIVE w (n) AS (SELECT 1 UNION SELECT dst FROM w JOIN views.link ON src = n) TABLE w ==> WITH RECURSIVE cannot
            """)
    void whatCannotRunOnFlinkIsRefusedAndNotMade(String definition, String complaint) {
        Api.Response refused = API.post("CREATE MATERIALIZED VIEW views.remote WITH " + definition, Map.of());

        assertThat(refused.status()).isEqualTo(400);
        assertThat(refused.body()).contains(complaint);
        assertThat(API.get("/v1/views/views.remote").status()).isEqualTo(404);
    }

    @Test
    void explainShowsSeeksSharedIndexesAndWork() {
        assertThat(explain("SELECT dst FROM views.link WHERE src = 1")).contains("Seek views.link where link.src = 1");

        API.sql(
                "CREATE MATERIALIZED VIEW views.sized AS SELECT n, count(*) FROM views.link JOIN views.size ON id = src GROUP BY n");
        assertThat(explain("MATERIALIZED VIEW views.sized"))
                .contains("Aggregate count(*) by size.n", "Look up views.size by its shared index on size.id")
                .doesNotContain("rows=");
        assertThat(explain("ANALYZE MATERIALIZED VIEW views.sized"))
                .containsPattern("Aggregate .*\\(rows=1 time=[\\d.]+ ms memory=[1-9]");
        assertThat(explain("ANALYZE SELECT g FROM generate_series(1, 5000) g ORDER BY g DESC"))
                .containsPattern("Sort .*\\(rows=5000 .* memory=[1-9]");
    }

    private static String explain(String what) {
        return API.rows("EXPLAIN " + what, Map.of()).stream()
                .map(row -> row.get(0))
                .collect(Collectors.joining("\n"));
    }
}
