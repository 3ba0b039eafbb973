package dev.freshet.launcher.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.launcher.faults.Audit;
import dev.freshet.launcher.faults.Bank;
import dev.freshet.launcher.faults.Loop;
import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.FreshetProcess;
import dev.freshet.launcher.harness.Workspace;
import dev.freshet.launcher.harness.Workspace.Service;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import dev.freshet.testkit.TestS3;
import dev.freshet.testkit.flink.TestFlink;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Views on a real cluster of three processes. With {@code -Dflink.full=true} it takes every view case and TPC-H query,
 * keeps its blobs in S3, and meets more faults.
 */
@Tag("long")
class FlinkTest {
    private static final boolean FULL = Boolean.getBoolean("flink.full");
    private static final Map<String, String> FRESH = Map.of("consistency", "upstream");
    private static final int CASES_IN_A_VIEW = 20;
    private static final int JOBS_AT_ONCE = 8;
    private static final double MOST_IMBALANCE = 1.1;

    /** Java 17 caches the last record class whose equals, hashCode or toString it has linked (JDK-8078641). */
    private static final int JOBS_THAT_JAVA_KEEPS = 3;

    @AutoClose
    private static Workspace workspace;

    private static TestFlink flink;
    private static Service server;
    private static Api api;

    private final TestDatabase upstream = TestPostgres.shared().newDatabase();

    @BeforeAll
    static void start() {
        flink = new TestFlink(Workspace.freePort(), Workspace.freePort(), JOBS_AT_ONCE * 2);
        workspace = new Workspace();
        Map<String, String> variables = Map.of();
        if (FULL) {
            TestS3 s3 = TestS3.shared();
            variables = Map.of(
                    "FRESHET_BLOBS", s3.newPrefix(),
                    "FRESHET_S3_ENDPOINT", s3.endpoint(),
                    "FRESHET_S3_REGION", TestS3.REGION,
                    "FRESHET_S3_ACCESS_KEY", TestS3.ACCESS_KEY,
                    "FRESHET_S3_SECRET_KEY", s3.secretKey());
        }
        server = workspace
                .serve(Workspace.freePort(), variables, "--flink-url", flink.url())
                .awaitReady();
        api = server.api();
        flink.awaitReady();
    }

    @AfterEach
    void droppingViewsEndsTheirJobs() {
        dropSources();
    }

    @AfterAll
    static void endedJobsLeaveNoClassesBehind() {
        try {
            await().atMost(FreshetProcess.PATIENCE).untilAsserted(() -> {
                for (int number = 0; number < TestFlink.TASK_MANAGERS; number++) {
                    assertThat(flink.loadedJobs(number))
                            .isLessThanOrEqualTo(JOBS_THAT_JAVA_KEEPS + flink.networkThreads(number));
                }
            });
        } finally {
            System.out.print(flink.logs());
            flink.close();
        }
    }

    @Test
    void theViewCasesEqualPostgres() throws IOException {
        List<String> history = Cases.statements("shop/histories/trading.sql");
        Runnable load = () -> upstream.execute(Cases.SHOP + ";" + history.get(0));
        List<String> all = Cases.shopQueries();
        assertThat(all).hasSizeGreaterThan(250);
        load.run();
        List<String> views = deal(all, CASES_IN_A_VIEW).stream()
                .limit(FULL ? all.size() : 1)
                .map(cases -> Cases.together(cases, upstream))
                .toList();

        compareInWaves(views, 3, load, history.subList(1, history.size()));
        System.out.println("Flink: " + views.size() + " views, from " + all.size() + " cases");
    }

    @Test
    void theTpchViewsEqualPostgres() throws IOException {
        List<String> all = Cases.statements("tpch/queries.sql");
        assertThat(all).hasSize(22);
        compareInWaves(
                FULL ? all : List.of(all.get(2), all.get(21)),
                2,
                () -> Cases.loadTpch(upstream),
                Cases.statements("tpch/changes.sql"));
    }

    @Test
    void errorsTheClockAliasesAndNewLabelsWorkAsTheyDoLocally() throws IOException {
        upstream.execute("""
                CREATE TYPE size AS ENUM ('small');
                CREATE TABLE visit (id int PRIMARY KEY, at timestamptz, n int, size size);
                INSERT INTO visit VALUES (1, now(), 2, 'small')""");
        api.follow("source", upstream);
        String query = "SELECT size, sum(6 / n) AS total FROM %s WHERE at > now() - interval '1 hour' GROUP BY size";
        api.sql("CREATE ALIAS seen FOR visit");
        create("recent", 2, query.formatted("seen"));
        api.assertSame(upstream, "TABLE recent", query.formatted("visit"));
        awaitState("recent", "running");
        assertThat(api.rows(
                        "SELECT runner, parallelism, status FROM freshet.relations WHERE name = 'recent'", Map.of()))
                .containsExactly(List.of("flink", "2", "ready"));
        assertThat(flink.call("GET", "/jobs/" + jobOf("recent"))).contains("freshet recent");
        assertThat(api.sql("SHOW CREATE MATERIALIZED VIEW recent").toString())
                .contains("runner = 'flink', parallelism = 2");
        assertThat(api.get("/v1/views/recent").body()).contains("\"runner\":\"flink\"", "\"parallelism\":2");

        upstream.execute("UPDATE visit SET n = 0");
        assertThat(api.post("TABLE recent", FRESH).body()).contains("division by zero", "recent");
        upstream.execute("UPDATE visit SET n = 3");
        long leaves = Long.parseLong(upstream.value("""
                INSERT INTO visit VALUES (2, now() - interval '59 minutes 55 seconds', 1, 'small')
                RETURNING (extract(epoch FROM at + interval '1 hour') * 1000000)::bigint"""));
        assertThat(api.rows("TABLE recent", Map.of("asOf", leaves))).containsExactly(List.of("small", "2"));
        assertThat(api.rows("TABLE recent", Map.of("asOf", leaves - 1)))
                .isEqualTo(api.rows("SELECT size, sum(6 / n) FROM visit GROUP BY size", Map.of("asOf", leaves - 1)));

        upstream.execute("ALTER TYPE size ADD VALUE 'large'; INSERT INTO visit VALUES (3, now(), 6, 'large')");
        api.assertSame(upstream, "TABLE recent", query.formatted("visit"));
        assertThat(flink.loadedJobs(0) + flink.loadedJobs(1)).isPositive();
    }

    @Test
    void transfersStayWholeWhileViewsMoveAndProcessesDie() throws Exception {
        Bank bank = new Bank(upstream);
        bank.follow(api, upstream.url());
        bank.assertSame(api);
        Audit audit = new Audit(bank::acknowledgedMoves);
        List<Loop> loops = List.of(
                new Loop(Duration.ofMillis(100), bank.new Teller(1)),
                new Loop(Duration.ofMillis(100), bank.new Teller(2)),
                new Loop(Duration.ofMillis(50), audit.reader(0, api, 3)));
        Runnable progress = () -> {
            long moves = bank.moves() + 20;
            await().atMost(FreshetProcess.PATIENCE).until(() -> {
                Loop.check(loops);
                return audit.movesSeen(0) >= moves;
            });
        };
        try {
            moveWithNoFailedRead("runner = 'flink', parallelism = 4");
            progress.run();
            for (int kill = 0; kill < (FULL ? 3 : 1); kill++) {
                String job = jobOf("posted");
                flink.killTaskManager(kill % TestFlink.TASK_MANAGERS);
                progress.run();
                assertThat(flink.call("GET", "/jobs/" + job + "/exceptions"))
                        .as("the job lost tasks")
                        .contains("stacktrace");
                flink.startTaskManager(kill % TestFlink.TASK_MANAGERS);
                flink.awaitReady();
            }

            String cancelled = jobOf("posted");
            flink.call("PATCH", "/jobs/" + cancelled + "?mode=cancel");
            await().atMost(FreshetProcess.PATIENCE).until(() -> !jobOf("posted").equals(cancelled));
            progress.run();

            if (FULL) {
                flink.killJobManager();
                awaitState("posted", "failed");
                await().atMost(FreshetProcess.PATIENCE)
                        .untilAsserted(() -> assertThat(
                                        api.post("TABLE posted", Map.of()).body())
                                .contains("flink_unavailable", flink.url()));
                flink.startJobManager();
                progress.run();

                server.process().kill();
                server.process().start();
                server.awaitReady();
                progress.run();
            }
            moveWithNoFailedRead("runner = 'local'");
            awaitNoJobs();
            progress.run();
        } finally {
            loops.forEach(Loop::close);
        }
        Loop.check(loops);
        audit.assertEveryModeWasAnswered();
        bank.assertSame(api);
        System.out.println("Flink: " + bank.moves() + " moves; " + audit);
    }

    @Test
    void aStepThatIsTooLargeFailsItsViewAndNoTaskManager() {
        upstream.execute("CREATE TABLE size (n int PRIMARY KEY); INSERT INTO size VALUES (1)");
        api.follow("source", upstream);
        String query = "SELECT g, repeat('x', 2000) || g AS filler FROM size, generate_series(1, n) g";
        create("huge", 1, query);
        api.assertSame(upstream, "TABLE huge", query);

        upstream.execute("UPDATE size SET n = 100000000");
        assertThat(api.post("TABLE huge", FRESH).body())
                .contains("too_large", "huge", "a TaskManager", "missing join condition");
        api.sql("DROP MATERIALIZED VIEW huge");
        flink.awaitReady();
    }

    /** Prints the figures that the manual has. */
    @Test
    void stateSplitsEvenlyOverTheSubtasks() {
        upstream.execute("""
                CREATE TABLE buyer (id int PRIMARY KEY, name text);
                CREATE TABLE sale (id int PRIMARY KEY, buyer int, total numeric(10,2));
                INSERT INTO buyer SELECT n, 'buyer ' || n FROM generate_series(1, %1$d / 10) n;
                INSERT INTO sale SELECT n, 1 + n %% (%1$d / 10), n / 100.0 FROM generate_series(1, %1$d) n""".formatted(FULL ? 500_000 : 50_000));
        api.follow("source", upstream);
        String query =
                "SELECT name, count(*) AS sales, max(total) AS best FROM sale JOIN buyer ON buyer.id = sale.buyer GROUP BY name";
        List<Integer> counts = FULL ? List.of(1, 2, 4) : List.of(4);
        counts.forEach(subtasks -> create("over" + subtasks, subtasks, query));
        for (int subtasks : counts) {
            api.assertSame(upstream, "TABLE over" + subtasks, query);
            awaitState("over" + subtasks, "running");
            String job = jobOf("over" + subtasks);
            List<Long> bytes = IntStream.range(0, subtasks)
                    .mapToObj(subtask -> stateBytes(job, subtask))
                    .toList();
            long total = bytes.stream().mapToLong(each -> each).sum();
            System.out.println("Flink: " + total + " bytes of state over " + subtasks + " subtasks: " + bytes);
            assertThat(bytes)
                    .allSatisfy(each -> assertThat((double) each).isLessThan(MOST_IMBALANCE * total / subtasks));
        }
    }

    private void compareInWaves(List<String> queries, int parallelism, Runnable load, List<String> changes) {
        for (List<String> wave : deal(queries, JOBS_AT_ONCE)) {
            dropSources();
            upstream.execute("DROP SCHEMA IF EXISTS public, sales CASCADE; CREATE SCHEMA public");
            load.run();
            compareThrough(wave, parallelism, changes);
        }
    }

    private void compareThrough(List<String> queries, int parallelism, List<String> changes) {
        api.follow("source", upstream);
        IntStream.range(0, queries.size()).forEach(view -> create("v" + view, parallelism, queries.get(view)));
        Runnable compare = () -> IntStream.range(0, queries.size())
                .forEach(view -> api.assertSame(upstream, "TABLE v" + view, queries.get(view)));
        compare.run();
        for (String change : changes) {
            upstream.execute(change);
            compare.run();
        }
    }

    private static void moveWithNoFailedRead(String options) throws Exception {
        Loop reads = new Loop(
                Duration.ofMillis(50),
                () -> assertThat(api.rows("SELECT sum(balance) FROM branches", Map.of("timeoutSeconds", 30)))
                        .containsExactly(List.of("0")));
        try (reads) {
            api.sql(Bank.VIEWS.stream()
                    .map(view -> "CREATE OR REPLACE MATERIALIZED VIEW %s WITH (%s) AS %s"
                            .formatted(view.getKey(), options, view.getValue()))
                    .collect(Collectors.joining(";")));
        }
        Loop.check(List.of(reads));
    }

    /** The sum of a subtask's gauges, once each of its stages has reported some state. */
    private static long stateBytes(String job, int subtask) {
        return json("/jobs/" + job)
                .get("vertices")
                .valueStream()
                .filter(vertex -> vertex.get("name").asString().startsWith("stage-"))
                .map(vertex -> "/jobs/%s/vertices/%s/subtasks/%d/metrics?get=%s.stateBytes"
                        .formatted(
                                job,
                                vertex.get("id").asString(),
                                subtask,
                                vertex.get("name").asString()))
                .mapToLong(path -> await().atMost(FreshetProcess.PATIENCE)
                        .until(() -> json(path).at("/0/value").asLong(0), bytes -> bytes > 0))
                .sum();
    }

    private static void create(String name, int parallelism, String query) {
        api.sql("CREATE MATERIALIZED VIEW %s WITH (runner = 'flink', parallelism = %d) AS %s"
                .formatted(name, parallelism, query));
    }

    private static void dropSources() {
        api.rows("SELECT name FROM freshet.sources", Map.of())
                .forEach(source -> api.sql("DROP SOURCE " + source.get(0) + " CASCADE"));
        awaitNoJobs();
    }

    private static void awaitNoJobs() {
        await().atMost(FreshetProcess.PATIENCE)
                .until(() -> json("/overview").get("jobs-running").asInt() == 0);
    }

    private static void awaitState(String view, String state) {
        await().atMost(FreshetProcess.PATIENCE).until(() -> state.equals(shown("job_state", view)));
    }

    private static String jobOf(String view) {
        return shown("job_id", view);
    }

    private static String shown(String column, String view) {
        return api.rows("SELECT " + column + " FROM freshet.relations WHERE name = '" + view + "'", Map.of())
                .get(0)
                .get(0);
    }

    private static JsonNode json(String path) {
        return JsonMapper.shared().readTree(flink.call("GET", path));
    }

    /** Into as few hands as it takes, with neighbours in different ones. */
    private static List<List<String>> deal(List<String> all, int mostInHand) {
        int hands = (all.size() + mostInHand - 1) / mostInHand;
        return IntStream.range(0, hands)
                .mapToObj(hand -> IntStream.iterate(hand, index -> index < all.size(), index -> index + hands)
                        .mapToObj(all::get)
                        .toList())
                .toList();
    }
}
