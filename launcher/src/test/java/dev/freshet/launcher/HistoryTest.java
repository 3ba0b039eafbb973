package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.FreshetProcess;
import dev.freshet.launcher.harness.SharedServer;
import dev.freshet.testkit.TestDatabase;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Reads of the past, and what retention, holds and COMPACT do to them. Each test has tables of its own. */
class HistoryTest {
    private static final Api API = SharedServer.api();
    private static TestDatabase upstream;

    @BeforeAll
    static void follow() {
        upstream = SharedServer.follow(
                "past",
                Stream.of("a", "b", "c", "d", "e", "f", "g", "h", "i")
                        .map(table -> "CREATE TABLE %1$s (id int PRIMARY KEY, n int); INSERT INTO %1$s VALUES (1, 0);"
                                .formatted(table))
                        .collect(Collectors.joining()));
    }

    @Test
    void compactSetsSinceExactlyAndAHoldRefusesIt() {
        API.sql("CREATE MATERIALIZED VIEW past.twice WITH (retain = 'forever') AS SELECT 2 * n AS n FROM past.a");
        String join = "SELECT a.n + t.n FROM past.a, past.twice t";
        read("SELECT * FROM past.twice");
        long first = set("a", 1);
        long second = set("a", 2);
        long third = set("a", 3);
        API.sql("CREATE HOLD past_audit ON past.twice AT '" + Instant.EPOCH.plus(second, ChronoUnit.MICROS) + "'");

        assertRefused(
                API.post("COMPACT past.a, past.twice TO " + third, Map.of()),
                409,
                "hold \"past_audit\" at time " + second);
        assertThat(API.rows("COMPACT past.a TO " + third, Map.of("dryRun", true)))
                .containsExactly(List.of("compact subsource \"past.a\" to " + third));
        assertThat(at(first, join)).isEqualTo("3");
        assertThat(
                        value(
                                "SELECT concat_ws(' ', kind, relations, time, age > '0', bytes > 0) FROM freshet.holds WHERE name = 'past_audit'"))
                .isEqualTo("named past.twice " + second + " t t");

        long logged = time("COMPACT past.twice TO " + second + "; COMPACT past.a TO " + first);
        assertThat(API.rows("SELECT statement FROM freshet.commands WHERE time = " + logged, Map.of()))
                .hasSize(2);
        assertThat(since("twice")).isEqualTo(second);
        assertThat(at(second, join)).isEqualTo("6");
        assertGone(first - 1, join, second);
        assertRefused(API.post("COMPACT past.twice TO " + first, Map.of()), 410, "since is " + second);
        assertRefused(API.post("CREATE HOLD past_late ON past.twice AT " + first, Map.of()), 410, "since is " + second);

        API.sql("ALTER HOLD past_audit ADVANCE; COMPACT past.a, past.twice");
        assertGone(third, join, since("twice"));
        assertThat(at(since("twice"), join)).isEqualTo("9");
    }

    @Test
    void aHoldOutlastsRetentionReplacementAndRenaming() {
        API.sql(
                "CREATE MATERIALIZED VIEW past.v AS SELECT n FROM past.b; CREATE MATERIALIZED VIEW past.free AS SELECT n FROM past.b");
        read("SELECT * FROM past.v, past.free");
        long held = set("b", 1);
        API.sql("CREATE HOLD past_v ON past.v AT " + held);
        API.sql("""
                CREATE OR REPLACE MATERIALIZED VIEW past.v WITH (retain = '0 seconds') AS SELECT n + 10 AS m FROM past.b;
                CREATE OR REPLACE MATERIALIZED VIEW past.free WITH (retain = '0 seconds') AS SELECT n + 10 AS m FROM past.b""");
        long later = set("b", 2);
        await().atMost(FreshetProcess.PATIENCE).until(() -> since("free") > later);

        assertThat(since("v")).isEqualTo(held);
        assertThat(at(held, "SELECT n FROM past.v")).isEqualTo("1");
        assertThat(at(later, "SELECT m FROM past.v")).isEqualTo("12");
        assertRefused(API.post("SELECT * FROM past.free", Map.of("asOf", held)), 410, "its since is ");

        API.sql("ALTER MATERIALIZED VIEW past.v RENAME TO w");
        assertThat(value("SHOW CREATE HOLD past_v")).isEqualTo("CREATE HOLD past_v ON past.w");
        assertThat(at(held, "SELECT n FROM past.v")).isEqualTo("1");
        API.sql("ALTER HOLD past_v ADVANCE TO " + later + "; COMPACT past.w TO " + later);
        assertThat(API.post("SELECT n FROM past.v", Map.of("asOf", held)).status())
                .isEqualTo(410);
        assertThat(at(later, "SELECT m FROM past.v")).isEqualTo("12");
    }

    @Test
    void aHoldOnAnAliasKeepsEveryMemberThatItHasHadSince() {
        read("SELECT * FROM past.c, past.d, past.e");
        long unborn = set("d", 2);
        long created = time("CREATE ALIAS past.x FOR past.c");
        long onC = set("c", 1);
        long onD = time("ALTER ALIAS past.x SET past.d");
        assertGone(unborn, "SELECT n FROM past.x", created);
        API.sql("CREATE HOLD past_x ON past.x AT " + onC);
        API.sql("ALTER ALIAS past.x SET past.e");

        for (String member : List.of("c", "d", "e", "x")) {
            assertRefused(API.post("COMPACT past." + member, Map.of()), 409, "past_x");
        }
        assertRefused(API.post("DROP SUBSOURCE past.c", Map.of()), 409, "past_x");
        assertThat(since("x")).isEqualTo(created);
        assertThat(at(onC, "SELECT n FROM past.x")).isEqualTo("1");

        API.sql("ALTER HOLD past_x ADVANCE TO " + onD + "; DROP SUBSOURCE past.c");
        assertRefused(API.post("COMPACT past.d", Map.of()), 409, "past_x");
        assertGone(onC, "SELECT n FROM past.x", onD);
        assertThat(at(onD, "SELECT n FROM past.x")).isEqualTo("2");
    }

    @Test
    void aNameThatIsDroppedAndMadeAgainStartsAfresh() {
        long before = set("f", 1);
        API.sql("DROP SUBSOURCE past.f; CREATE SUBSOURCE past.f AS SELECT n + 1 AS n FROM past.past.f");
        read("SELECT * FROM past.f");

        assertGone(before, "SELECT n FROM past.f", since("f"));
        assertRefused(API.get("/v1/relations/past.f/rows?asOf=" + before), 410, "since is " + since("f"));
        assertRefused(API.post("CREATE HOLD past_f ON past.f AT " + before, Map.of()), 410, "since is " + since("f"));
        assertThat(at(since("f"), "SELECT n FROM past.f")).isEqualTo("2");
    }

    @Test
    void aPageCursorIsListedAndRefusesCompactUntilItsLastPage() {
        String holds = "SELECT name, kind, time FROM freshet.holds WHERE relations = 'past.i' AND kind = 'cursor'";
        upstream.execute("INSERT INTO past.i VALUES (2, 0)");
        String rows = "/v1/relations/past.i/rows?limit=1";
        JsonNode page = API.get(rows + "&consistency=upstream").ok();

        assertThat(API.rows(holds, Map.of()))
                .containsExactly(Arrays.asList(null, "cursor", page.get("time").asString()));
        assertRefused(API.post("COMPACT past.i", Map.of()), 409, "held by a cursor");

        API.get(rows + "&cursor=" + page.get("next").asString()).ok();
        assertThat(API.rows(holds, Map.of())).isEmpty();
        API.sql("COMPACT past.i");
    }

    @Test
    void aFutureTimeWaitsUpToTheTimeout() {
        long soon = read("SELECT * FROM past.g") + 100_000;
        assertRefused(
                API.post("COMPACT past.g TO '2999-01-01'", Map.of("timeoutSeconds", 0.5)), 504, "nothing was changed");
        assertThat(time("COMPACT past.g TO " + soon)).isGreaterThan(soon);
        assertThat(since("g")).isEqualTo(soon);
    }

    @Test
    void resourcesDoTheSame() {
        long first = set("h", 1);
        String hold = "{\"name\":\"past_h\",\"relations\":[\"past.h\"],\"time\":" + first + "}";
        assertThat(API.call("POST", "/v1/holds", hold).status()).isEqualTo(201);
        assertThat(API.get("/v1/holds/past_h").body()).isEqualTo(hold);
        String compact = "{\"action\": \"compact\", \"kind\": \"subsource\", \"name\": \"past.h\"}";
        assertRefused(API.call("POST", "/v1/catalog/transactions", "{\"changes\": [" + compact + "]}"), 409, "past_h");
        assertRefused(API.call("POST", "/v1/holds/past_h/advance", "{\"time\": \"soon\"}"), 400, "ISO 8601");
        API.call("POST", "/v1/holds/past_h/advance", "").ok();
        assertThat(API.get("/v1/holds/past_h").ok().get("time").asLong()).isGreaterThan(first);

        API.call("POST", "/v1/catalog/transactions", """
                {"changes": [{"action": "advance", "kind": "hold", "name": "past_h"}, %s,
                  {"action": "create", "view": {"name": "past.one", "query": "SELECT 1", "retain": "24 hours"}}]}""".formatted(compact)).ok();
        assertThat(since("h"))
                .isEqualTo(API.get("/v1/holds/past_h").ok().get("time").asLong());
        assertThat(API.get("/v1/views/past.one").ok().get("retain").asString()).isEqualTo("1 day");
        API.call("DELETE", "/v1/holds/past_h", "").ok();
    }

    /** Changes a table's row, and returns a time that shows the change. */
    private static long set(String table, int value) {
        upstream.execute("UPDATE past." + table + " SET n = " + value);
        return read("SELECT * FROM past." + table);
    }

    private static long read(String query) {
        return API.post(query, Map.of("consistency", "upstream"))
                .ok()
                .get("time")
                .asLong();
    }

    private static long time(String statements) {
        return API.sql(statements).get("time").asLong();
    }

    private static String value(String query) {
        return API.rows(query, Map.of()).get(0).get(0);
    }

    private static String at(long time, String query) {
        return API.rows(query, Map.of("asOf", time)).get(0).get(0);
    }

    private static long since(String name) {
        return Long.parseLong(
                value("SELECT since FROM freshet.relations WHERE schema = 'past' AND name = '" + name + "'"));
    }

    private static void assertGone(long time, String query, long since) {
        assertRefused(API.post(query, Map.of("asOf", time)), 410, "since is " + since);
    }

    private static void assertRefused(Api.Response response, int status, String detail) {
        assertThat(response.status()).as(response.body()).isEqualTo(status);
        assertThat(response.json().get("detail").asString()).contains(detail);
    }
}
