package dev.freshet.launcher.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.launcher.Cli;
import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.FreshetProcess;
import dev.freshet.launcher.harness.Workspace;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.net.http.HttpClient;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * One process with named tokens. All that the reader must never be told has {@code covert} in it: names, values, the
 * source and the upstream key.
 */
@Tag("long")
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ReadersTest {
    private static final Workspace workspace = new Workspace();
    private static FreshetProcess server;
    private static TestDatabase upstream;
    private static Holder admin;
    private static Holder reader;
    private static Holder auditor;

    @BeforeAll
    static void start() {
        Workspace.Service service = workspace.serve(
                Workspace.freePort(),
                Map.of(
                        "FRESHET_ADMIN_TOKEN", "the-token-of-the-admin",
                        "FRESHET_METRICS_TOKEN", "the-token-of-the-scraper",
                        "FRESHET_AUTH_TOKENS_DEPLOY_TOKEN", "the-token-of-the-deploy",
                        "FRESHET_AUTH_TOKENS_DEPLOY_ROLE", "admin",
                        "FRESHET_AUTH_TOKENS_BI_TOKEN", "the-token-of-the-reader",
                        "FRESHET_AUTH_TOKENS_BI_READ", "shown.*,\"twin.name\",freshet.plugins",
                        "FRESHET_AUTH_TOKENS_AUDIT_TOKEN", "the-token-of-the-auditor",
                        "FRESHET_AUTH_TOKENS_AUDIT_READ", "*",
                        "FRESHET_CORS_ORIGINS", "https://app.example"));
        upstream = TestPostgres.shared().newDatabase();
        upstream.execute("""
                CREATE TABLE people (covert_id text PRIMARY KEY, team text, covert_pay text);
                INSERT INTO people VALUES ('covert-1', 'red', '10'), ('covert-2', 'red', '20');
                CREATE TABLE flawed (covert_id text PRIMARY KEY, n text);
                INSERT INTO flawed VALUES ('covert-3', '1');
                CREATE TABLE doomed (id int PRIMARY KEY, covert_column int);
                INSERT INTO doomed VALUES (1, 1)""");
        server = service.awaitReady().process();
        admin = new Holder(HttpClient.newHttpClient(), service.api().url(), "the-token-of-the-admin");
        reader = admin.with("the-token-of-the-reader");
        auditor = admin.with("the-token-of-the-auditor");
        admin.sql("""
                CREATE SOURCE covert_source FROM POSTGRES '%s' FOR TABLES (people, doomed) INTO covert;
                CREATE SCHEMA shown;
                CREATE SUBSOURCE covert.flawed AS SELECT covert_id, n::int AS n FROM covert_source.public.flawed;
                CREATE MATERIALIZED VIEW covert.teams AS SELECT team, count(*) AS size FROM covert.people GROUP BY team;
                CREATE MATERIALIZED VIEW shown.teams AS SELECT team, count(*) AS size FROM covert.people GROUP BY team;
                CREATE MATERIALIZED VIEW shown.total AS SELECT sum(n) AS n FROM covert.flawed;
                CREATE MATERIALIZED VIEW shown.doomed AS SELECT sum(covert_column) AS n FROM covert.doomed;
                CREATE ALIAS shown.facade FOR covert.teams;
                CREATE ALIAS shown.mixed FOR ALL (covert.teams, shown.teams)""".formatted(upstream.url())).ok();
        admin.sql("SELECT FROM shown.mixed, shown.total, shown.doomed", "consistency", "upstream")
                .ok();
    }

    @AfterAll
    static void stop() {
        workspace.close();
    }

    @Test
    void everyRouteNeedsATokenAndGivesAReaderOnlyItsRelations() {
        RouteWalk.check(admin, reader, "shown.teams", "covert.people");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            /actuator/health/liveness,     200, 200, 200, 200
            /actuator/health/readiness,    200, 200, 200, 200
            /,                             200, 200, 200, 200
            /docs,                         200, 200, 200, 200
            /docs/start.js,                200, 200, 200, 200
            /actuator/prometheus,          401, 403, 200, 200
            /v1/relations/shown.teams/rows, 401, 200, 403, 200
            /internal/v1/transform/plugins, 401, 403, 403, 403
            /anything/else,                401, 403, 403, 404
            /v1/sources;a=b,               401, 403, 403, 200
            /%761/sources,                 401, 403, 403, 200
            /v1/relations/../sources,      401, 403, 403, 404
            /docs/../v1/sources,           404, 404, 404, 404
            /v1/sources?access_token=the-token-of-the-admin, 401, 403, 403, 400
            """)
    void otherPathsGoByRole(String path, int forNobody, int forReader, int forScraper, int forAdmin) {
        assertThat(Stream.of(admin.with(null), reader, admin.with("the-token-of-the-scraper"), admin)
                        .map(caller -> caller.get(path).status()))
                .containsExactly(forNobody, forReader, forScraper, forAdmin);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Bearer", "Bearer a b", "Basic dGhlLXRva2VuLW9mLXRoZS1hZG1pbg==", "the-token-of-the-admin"})
    void aMalformedHeaderIsNoToken(String header) {
        assertThat(admin.with(null).get("/v1/sources", "Authorization", header).status())
                .isEqualTo(401);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "TABLE $",
                "SELECT nothing FROM $",
                "SELECT * FROM shown.teams JOIN $ USING (team)",
                "SELECT (SELECT count(*) FROM $)",
                "SELECT 1 WHERE false AND EXISTS (TABLE $)",
                "SELECT team FROM shown.teams WHERE team IN (SELECT team FROM $) LIMIT 0",
                "SELECT * FROM shown.teams t, LATERAL (SELECT FROM $ p WHERE p.team = t.team) l",
                "SELECT team FROM shown.teams UNION SELECT team FROM $",
                "SELECT 1 ORDER BY (SELECT count(*) FROM $)",
                "SELECT * FROM generate_series(1, (SELECT count(*) FROM $))",
                "VALUES (ARRAY(SELECT team FROM $))",
                "WITH unused AS (TABLE $) SELECT 1",
                "WITH RECURSIVE r AS (SELECT team FROM $ UNION SELECT team FROM r) TABLE r",
                "EXPLAIN TABLE $",
                "EXPLAIN ANALYZE SELECT count(*) FROM $",
            })
    void aHiddenNameIsRefusedAnywhereInAQueryJustAsAMissingOneIs(String query) {
        // The admin's plan is then in the cache.
        admin.sql(query.replace("$", "covert.people"));

        Api.Response hidden = reader.sql(query.replace("$", "covert.people"));

        assertThat(hidden.status()).as(hidden.body()).isEqualTo(403);
        assertThat(hidden.body().replace("people", "peoply"))
                .isEqualTo(reader.sql(query.replace("$", "covert.peoply")).body());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SHOW CREATE MATERIALIZED VIEW shown.teams | 403
            SHOW CREATE ALL                           | 403
            VERIFY SUBSOURCE covert.people            | 403
            DROP ALIAS shown.facade                   | 403
            SELECT 1; DROP ALIAS shown.facade         | 403
            CREATE HOLD h ON shown.teams              | 403
            COMPACT ALL                               | 403
            EXPLAIN MATERIALIZED VIEW shown.teams     | 200
            EXPLAIN SUBSOURCE covert.people           | 200
            EXPLAIN TABLE shown.facade                | 200
            EXPLAIN ANALYZE TABLE shown.mixed         | 200
            TABLE freshet.sources                     | 200
            TABLE freshet.commands                    | 200
            """)
    void definitionsAndPlansBehindItsNamesAreNotALimitedReaders(String statement, int forAuditor) {
        assertThat(auditor.sql(statement).status()).isEqualTo(forAuditor);
        assertRefusedDiscreetly(reader.sql(statement), 403);
        assertRefusedDiscreetly(reader.sql(statement, "dryRun", true), 403);
    }

    @Test
    void viewsAndAliasesNeedNoGrantOnWhatTheyRead() {
        assertThat(reader.rows("TABLE shown.teams UNION ALL TABLE shown.facade"))
                .isEqualTo("[[red, 2], [red, 2]]");
        assertThat(reader.rows("EXPLAIN TABLE shown.teams")).contains("shown.teams");
        assertThat(reader.rows("WITH people AS (SELECT 1) TABLE people")).isEqualTo("[[1]]");
    }

    @Test
    void noSystemRelationShowsMoreThanTheGrants() {
        for (String name : List.of(
                "sources",
                "relations",
                "columns",
                "dependencies",
                "aliases",
                "alias_history",
                "errors",
                "holds",
                "plugins",
                "commands")) {
            Api.Response answer = reader.get("/v1/relations/freshet." + name + "/rows");
            assertThat(answer.body()).doesNotContain("covert");
            assertThat(answer.status())
                    .as(name)
                    .isEqualTo(
                            Set.of("relations", "columns", "dependencies", "aliases", "plugins")
                                            .contains(name)
                                    ? 200
                                    : 403);
        }
        assertThat(reader.rows("SELECT name FROM freshet.relations WHERE name ~ 'teams|people' ORDER BY 1"))
                .isEqualTo("[[teams]]");
        assertThat(reader.rows("SELECT count(*) FROM freshet.columns WHERE name LIKE 'covert%'"))
                .isEqualTo("[[0]]");
        assertThat(reader.rows("SELECT name, member FROM freshet.aliases WHERE name = 'mixed'"))
                .isEqualTo("[[mixed, teams]]");
    }

    @Test
    void hintsSuggestOnlyWhatItMayRead() {
        assertThat(admin.sql("TABLE shown.peopel").body()).contains("Did you mean covert.people");

        assertRefusedDiscreetly(reader.sql("TABLE shown.peopel"), 400);
        assertThat(reader.sql("TABLE shown.teems").body()).contains("Did you mean shown.teams");
        assertRefusedDiscreetly(reader.get("/v1/relations/shown.people/rows"), 404);
    }

    @Test
    void theErrorsOfItsOwnQueryAreWhole() {
        assertThat(reader.sql("SELECT team::int FROM shown.facade").body()).contains("\\\"red\\\"");
        assertThat(reader.sql("SELECT $1::int", "params", List.of("x")).body()).contains("parameter $1");
        assertThat(reader.sql("TABLE shown.facade", "asOf", 1).body()).contains("its since is");
    }

    @Test
    void aRowsErrorKeepsItsCodeAndLosesItsValue() {
        try (Stream<String> feed = reader.follow("/v1/relations/shown.total/changes")) {
            upstream.execute("UPDATE flawed SET n = 'covert value'");

            assertThat(feed.toList())
                    .noneMatch(line -> line.contains("covert"))
                    .last()
                    .asString()
                    .contains("invalid_value");
            assertThat(auditor.sql("TABLE shown.total", "consistency", "upstream")
                            .body())
                    .contains("covert value", "covert-3");
            assertRefusedDiscreetly(reader.sql("TABLE shown.total"), 422);
            assertRefusedDiscreetly(reader.sql("EXPLAIN ANALYZE TABLE shown.total"), 422);
            assertRefusedDiscreetly(
                    reader.get("/v1/relations/shown.total/rows", "Accept", "application/x-ndjson"), 422);
            assertThat(reader.get("/v1/relations/shown.total/changes").body())
                    .contains("invalid_value")
                    .doesNotContain("covert");
        } finally {
            upstream.execute("UPDATE flawed SET n = '1'");
        }
    }

    @Test
    void aLostColumnIsNotNamed() {
        upstream.execute("ALTER TABLE doomed DROP COLUMN covert_column; INSERT INTO doomed VALUES (2)");
        await().atMost(FreshetProcess.PATIENCE)
                .until(() -> admin.sql("TABLE shown.doomed", "consistency", "upstream")
                        .body()
                        .contains("covert_column"));

        assertRefusedDiscreetly(reader.sql("TABLE shown.doomed"), 409);
        assertThat(reader.rows("SELECT status, error FROM freshet.relations WHERE name = 'doomed'"))
                .isEqualTo("[[failed, null]]");
        assertThat(reader.rows("SELECT count(*) FROM freshet.relations WHERE error LIKE '%covert%'"))
                .isEqualTo("[[0]]");
    }

    @Test
    void aPausedSourceIsNotNamed() {
        admin.sql("ALTER SOURCE covert_source PAUSE").ok();
        try {
            assertThat(admin.sql("TABLE shown.teams").body()).contains("covert_source");

            assertThat(reader.sql("TABLE shown.teams").body())
                    .contains("a source is paused")
                    .doesNotContain("covert");
            await().atMost(FreshetProcess.PATIENCE)
                    .untilAsserted(() -> assertRefusedDiscreetly(
                            reader.sql("TABLE shown.teams", "maxStalenessSeconds", 0.001), 503));
            assertRefusedDiscreetly(
                    reader.sql("TABLE shown.facade", "minTime", Long.MAX_VALUE / 2, "timeoutSeconds", 0.2), 504);
        } finally {
            admin.sql("ALTER SOURCE covert_source RESUME").ok();
        }
    }

    @Test
    void aCursorCarriesNoRight() {
        String path = "/v1/relations/covert.people/rows?limit=1";
        String next = path + "&cursor=" + admin.get(path).ok().get("next").asString();

        assertThat(reader.get(next).status()).isEqualTo(403);
        assertThat(auditor.get(next).status()).isEqualTo(200);
    }

    @Test
    void aPathThatCouldMeanAHiddenRelationMeansTheGrantedOne() {
        admin.sql("""
                CREATE SCHEMA twin;
                CREATE MATERIALIZED VIEW twin.name AS SELECT 'covert' AS word;
                CREATE MATERIALIZED VIEW "twin.name" AS SELECT 'plain' AS word""").ok();
        try (Stream<String> shared = admin.follow("/v1/relations/twin.name/changes");
                Stream<String> feed = reader.follow("/v1/relations/twin.name/changes")) {
            Iterator<String> lines =
                    feed.filter(line -> line.contains("\"change\"")).iterator();
            assertThat(shared.filter(line -> line.contains("\"change\""))
                            .iterator()
                            .next())
                    .contains("covert");
            assertThat(lines.next()).contains("plain");
            assertThat(reader.get("/v1/relations/twin.name/rows").body()).contains("plain");

            admin.sql("CREATE OR REPLACE MATERIALIZED VIEW \"twin.name\" AS SELECT 'later' AS word")
                    .ok();

            assertThat(lines.next() + lines.next()).contains("plain", "later");
        }
    }

    @Test
    void theStatusCommandShowsAReaderItsRelationsAndNoSource() {
        Cli cli = new Cli(Map.of("FRESHET_URL", reader.url(), "FRESHET_TOKEN", "the-token-of-the-reader"));

        assertThat(cli.run("status").ok()).contains("shown.teams").doesNotContain("covert");
        assertThat(cli.run("status", "--json").json().get("sources").isNull()).isTrue();
    }

    @Test
    void theCommandLogHasTheTokensNameAndTheServersLogNoToken() {
        admin.sql("CREATE SCHEMA by_sql").ok();
        admin.with("the-token-of-the-deploy").call("POST", "/v1/schemas", "{\"name\": \"by_resource\"}");

        assertThat(admin.rows("SELECT who FROM freshet.commands WHERE statement ~ 'SCHEMA by_' ORDER BY time"))
                .isEqualTo("[[admin], [deploy]]");
        assertThat(server.output()).doesNotContain("the-token");
    }

    @Test
    void onlyAListedSiteMayReadAnswersAndProblems() {
        Holder page = admin.with(null);
        String[] preflight = {
            "Origin",
            "https://app.example",
            "Access-Control-Request-Method",
            "POST",
            "Access-Control-Request-Headers",
            "authorization"
        };
        assertThat(page.call("OPTIONS", "/v1/sql", "", preflight).headers().map())
                .containsEntry("Access-Control-Allow-Origin", List.of("https://app.example"))
                .containsEntry("Access-Control-Allow-Headers", List.of("authorization"));
        preflight[1] = "https://app.example.other.example";
        assertThat(page.call("OPTIONS", "/v1/sql", "", preflight).status()).isEqualTo(403);

        for (Holder caller : List.of(page, reader, admin)) {
            assertThat(caller.get("/v1/schemas", "Origin", "https://app.example")
                            .headers()
                            .allValues("Access-Control-Allow-Origin"))
                    .containsExactly("https://app.example");
            assertThat(caller.get("/v1/schemas", "Origin", preflight[1])
                            .headers()
                            .allValues("Access-Control-Allow-Origin"))
                    .isEmpty();
        }
    }

    private static void assertRefusedDiscreetly(Api.Response answer, int status) {
        assertThat(answer.status()).as(answer.body()).isEqualTo(status);
        assertThat(answer.body()).doesNotContain("covert");
    }
}
