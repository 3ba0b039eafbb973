package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.gateway.GatewayApplication;
import dev.freshet.launcher.Cli.Outcome;
import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.FreshetProcess;
import dev.freshet.launcher.harness.SharedServer;
import dev.freshet.launcher.harness.Workspace;
import dev.freshet.service.run.ServiceRunner;
import dev.freshet.service.settings.Role;
import dev.freshet.testkit.TestDatabase;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.context.ConfigurableApplicationContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class CommandLineTest {
    private static TestDatabase upstream;

    @BeforeAll
    static void followUpstream() {
        upstream = SharedServer.follow("cli", """
                CREATE TABLE item (id int PRIMARY KEY, name text, price numeric(6,2));
                INSERT INTO item VALUES (1, 'Té', 12.50), (20, NULL, 3);
                CREATE TABLE counter (id int PRIMARY KEY, n int);
                INSERT INTO counter VALUES (1, 1);
                CREATE TABLE stock (id int PRIMARY KEY, name text, after int);
                INSERT INTO stock VALUES (1, E'Té\\npa', 1), (2, E'Té\\npa', 1), (3, 'left out', 2);
                """);
    }

    @Test
    void printsATable() {
        assertThat(run("sql", "SELECT * FROM cli.item ORDER BY id")).isEqualTo(new Outcome(0, """
                 id | name | price
                ----+------+-------
                  1 | Té   | 12.50
                 20 |      |  3.00
                (2 rows)
                """, ""));
    }

    @Test
    void readsThePresentAndThePastAsJson() {
        String query = "SELECT n FROM cli.counter";
        String before = run("sql", "--json", query).json().get("time").asString();
        upstream.execute("UPDATE cli.counter SET n = 2");

        assertThat(run("sql", "--json", "--consistency", "upstream", query)
                        .json()
                        .get("rows"))
                .hasToString("[[2]]");
        assertThat(run("sql", "--json", "--as-of", before, query).json().get("rows"))
                .hasToString("[[1]]");
    }

    @Test
    void aFileRunsUpToItsFirstErrorWhichIsPointedAt(@TempDir Path folder) throws IOException {
        String script =
                "-- prices; all of them\r\ncreate materialized view cli.prices as select price from cli.item;\r\n"
                        + "SELECT max(price) FROM cli.prices;\r\nSELECT 'é', nmae FROM cli.item;\r\nSELECT 'not reached'";
        Path file = Files.writeString(folder.resolve("script.sql"), script, StandardCharsets.UTF_16);

        Outcome outcome = run("sql", "-f", file.toString());

        assertThat(outcome.status()).isEqualTo(1);
        assertThat(outcome.out()).startsWith("OK\n").contains("12.50").doesNotContain("not reached");
        assertThat(outcome.err()).startsWith("ERROR: ").contains("""
                LINE 4: SELECT 'é', nmae FROM cli.item;
                                    ^
                """);
    }

    @Test
    void pipedCatalogStatementsAreOneTransaction() {
        assertThat(cli().pipe("CREATE SCHEMA cli_undone; DROP SCHEMA cli_missing;", "sql")
                        .status())
                .isEqualTo(1);

        assertThat(run("sql", "DROP SCHEMA cli_undone").err()).contains("cli_undone");
    }

    @Test
    void anEmptyScriptIsNotPassedOverInSilence() {
        assertThat(cli().pipe("-- nothing", "sql"))
                .isEqualTo(new Outcome(0, "", "NOTICE: there is no statement to run\n"));
    }

    @Test
    void aDryRunChangesNothing() {
        Outcome outcome = run("sql", "--dry-run", "CREATE SCHEMA cli_dry");

        assertThat(outcome.out() + outcome.err()).contains("cli_dry", "nothing changed");
        assertThat(run("sql", "DROP SCHEMA cli_dry").status()).isEqualTo(1);
    }

    @Test
    void withJsonAFailureIsJsonToo() {
        Outcome statement = run("sql", "--json", "SELECT 1;\nSELECT 'é', nmae FROM cli.item");
        JsonNode problem = JsonMapper.shared().readTree(statement.err());

        assertThat(statement.out()).hasLineCount(1);
        assertThat(problem.get("code").asString()).isEqualTo("unknown_name");
        assertThat(problem.get("line") + ":" + problem.get("column")).isEqualTo("2:13");
        assertThat(run("watch", "cli.missing", "--json").err()).startsWith("{\"code\":\"not_found\",\"detail\":");
        assertThat(new Cli(Map.of("FRESHET_JSON", "true")).run("watch").err())
                .startsWith("{\"code\":\"invalid_parameter\"");
    }

    @Test
    void waitReturnsOnceAllHasLoadedAndSaysWhatHasNot() {
        TestDatabase other = SharedServer.follow("cli_wait", "CREATE TABLE first (id int PRIMARY KEY)");
        other.execute("CREATE TABLE second (id int PRIMARY KEY); INSERT INTO second VALUES (1), (2)");
        SharedServer.api().pause("cli_wait");

        Outcome stuck =
                run("sql", "--wait", "--timeout=3", "ALTER SOURCE cli_wait ADD TABLE public.second AS cli_wait.second");
        assertThat(stuck.status()).isEqualTo(1);
        assertThat(stuck.err()).contains("took effect", "still loading", "cli_wait.second");

        String state = "SELECT status FROM freshet.relations WHERE name = 'second' AND \"schema\" = 'cli_wait'";
        assertThat(run("sql", "--wait", "ALTER SOURCE cli_wait RESUME; " + state)
                        .ok())
                .contains(" ready\n");
    }

    @Test
    void statusListsSourcesAndRelations() {
        SharedServer.api().assertSame(upstream, "SELECT * FROM cli.item");

        assertThat(run("status").out())
                .containsPattern("(?m)^ cli +\\| postgres")
                .containsPattern("(?m)^ cli.item +\\| subsource");
        assertThat(run("status", "--json").json().propertyNames()).containsExactly("sources", "relations", "failing");
    }

    @Test
    void statusTellsOfRowsThatFailUntilTheyAreMended() {
        TestDatabase other = SharedServer.follow("cli_fail", "CREATE TABLE t (id int PRIMARY KEY, n int)");
        Api api = SharedServer.api();
        api.sql("CREATE MATERIALIZED VIEW cli_fail.shares AS SELECT 1 / n AS share FROM cli_fail.t");
        other.execute("INSERT INTO cli_fail.t VALUES (1, 0), (2, 1)");
        assertThat(api.post("TABLE cli_fail.shares", Map.of("consistency", "upstream"))
                        .status())
                .isEqualTo(422);

        // A read may be ahead of what the view has stored.
        await().atMost(FreshetProcess.PATIENCE)
                .untilAsserted(() -> assertThat(run("status").ok())
                        .containsPattern("(?m)^ cli_fail.shares +\\| view +\\| ready, 1 row fails .*division by zero")
                        .containsPattern("(?m)^ cli_fail.t +\\| subsource +\\| ready +\\|"));
        assertThat(run("status", "--json").json().at("/failing/rows").toString())
                .contains("[\"cli_fail\",\"shares\",1,");

        other.execute("UPDATE cli_fail.t SET n = 1");
        await().atMost(FreshetProcess.PATIENCE)
                .untilAsserted(() -> assertThat(run("status").ok())
                        .containsPattern("(?m)^ cli_fail.shares +\\| view +\\| ready +\\|"));
    }

    @Test
    void waitOutlastsARateLimit() {
        try (ConfigurableApplicationContext gateway = ServiceRunner.start(
                Role.GATEWAY,
                GatewayApplication.class,
                "--freshet.port=0",
                "--freshet.limits.rate=1",
                "--freshet.query-url=" + SharedServer.api().url(),
                "--freshet.catalog-url=" + SharedServer.api().url())) {
            Cli limited = Cli.of("http://127.0.0.1:" + ServiceRunner.port(gateway));

            // It looks before the statement and after it, so both the statement and a look are refused at first.
            assertThat(limited.run("sql", "--wait", "CREATE MATERIALIZED VIEW cli.patient AS TABLE cli.item"))
                    .isEqualTo(new Outcome(0, "OK\n", ""));
        }
        SharedServer.api().assertSame(upstream, "TABLE cli.patient", "TABLE cli.item");
    }

    @Test
    void watchShowsRowsAndChangesUnderTheirColumns() {
        Api api = SharedServer.api();
        api.sql("CREATE MATERIALIZED VIEW cli.\"le stock\" AS SELECT name, after FROM cli.stock");
        long start = api.caughtUp("cli.\"le stock\"");
        upstream.execute("UPDATE cli.stock SET after = after + 10");
        api.caughtUp("cli.\"le stock\"");
        api.sql("CREATE OR REPLACE MATERIALIZED VIEW cli.\"le stock\" AS SELECT id, after FROM cli.stock");
        long end = api.caughtUp("cli.\"le stock\"");

        Outcome outcome = run("watch", "cli.le stock", "after=in.(1,11)", "--as-of=" + start, "--until=" + end);

        assertThat(outcome.err()).isEmpty();
        assertThat(outcome.status()).isZero();
        assertThat(outcome.out().replaceAll("\\S+Z", "T".repeat(27))).isEqualTo("""
                 time                        | diff | name   | after
                -----------------------------+------+--------+-------
                 TTTTTTTTTTTTTTTTTTTTTTTTTTT |   +2 | Té\\npa |     1
                 TTTTTTTTTTTTTTTTTTTTTTTTTTT |   -2 | Té\\npa |     1
                 TTTTTTTTTTTTTTTTTTTTTTTTTTT |   +2 | Té\\npa |    11
                 TTTTTTTTTTTTTTTTTTTTTTTTTTT |   -2 | Té\\npa |    11

                 time                        | diff | id | after
                -----------------------------+------+----+-------
                 TTTTTTTTTTTTTTTTTTTTTTTTTTT |   +1 |  1 |    11
                 TTTTTTTTTTTTTTTTTTTTTTTTTTT |   +1 |  2 |    11
                """);
        String shownTime = outcome.out().lines().toList().get(3).substring(1, 28);
        assertThat(run("watch", "cli.le stock", "--after=" + shownTime, "--until=" + shownTime)
                        .out())
                .hasLineCount(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            status --url=127.0.0.1:CLOSED     | 1 | no server answers at http://127.0.0.1:
            sql --url=127.0.0.1:CLOSED select | 1 | freshet serve
            status --url=ftp://127.0.0.1      | 1 | http://host:port
            sql -f missing.sql                | 1 | missing.sql does not exist
            sql -f missing.sql select         | 1 | not both
            sql --timeout=soon                | 2 | freshet sql --help
            watch a --url=127.0.0.1:CLOSED    | 1 | no server answers
            watch cli.missing                 | 1 | cli.missing
            watch cli.item paid               | 1 | COLUMN=OPERATOR.VALUE
            watch cli.item nmae=eq.1          | 1 | nmae
            watch cli.item --key-range=80-40  | 1 | is empty
            watch cli.item --until=soon       | 1 | ISO 8601
            watch cli.item --as-of=1 --after=2 | 1 | not both
            status --tls-ca=missing.pem       | 1 | missing.pem does not exist
            status --tls-ca=pom.xml           | 1 | not a PEM file of certificates
            status --token=hé                 | 1 | printable ASCII
            watch                             | 2 | RELATION
            serve --prot=1                    | 2 | Unknown option: '--prot'
            sevre                             | 2 | sevre
            """)
    void aFailureIsOneLine(String arguments, int status, String complaint) {
        Outcome outcome = run(arguments
                .replace("CLOSED", Integer.toString(Workspace.freePort()))
                .split(" "));

        assertThat(outcome.status()).isEqualTo(status);
        assertThat(outcome.out()).isEmpty();
        assertThat(outcome.err()).hasLineCount(1).contains(complaint);
    }

    private static Outcome run(String... arguments) {
        return cli().run(arguments);
    }

    private static Cli cli() {
        return Cli.of(SharedServer.api().url());
    }
}
