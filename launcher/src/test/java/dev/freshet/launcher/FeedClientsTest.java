package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.launcher.console.Terminal;
import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.Churn;
import dev.freshet.launcher.harness.FeedCopy;
import dev.freshet.launcher.harness.FreshetProcess;
import dev.freshet.launcher.harness.SharedServer;
import dev.freshet.testkit.FaultyProxy;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** {@code freshet watch} and the example cache, on connections that fail. */
class FeedClientsTest {
    private static final Api API = SharedServer.api();
    private static final String ITEMS = "TABLE clients.item";
    private static Churn churn;

    @AutoClose
    private final FaultyProxy network = new FaultyProxy(API.port());

    @BeforeAll
    static void follow() {
        churn = new Churn("clients");
    }

    /** Runs {@code freshet watch --json} in the background, and takes its output as a pipe would. */
    private final class Watcher extends Writer {
        private final StringWriter out = new StringWriter();
        private final StringWriter err = new StringWriter();
        private final CompletableFuture<Integer> status;
        private volatile boolean closed;

        Watcher(String... arguments) {
            Terminal terminal =
                    new Terminal(InputStream.nullInputStream(), new PrintWriter(this), new PrintWriter(err), false);
            Map<String, String> variables = Map.of("FRESHET_PORT", "" + network.port(), "FRESHET_JSON", "true");
            status = CompletableFuture.supplyAsync(
                    () -> Main.run(terminal, variables, arguments), work -> new Thread(work).start());
        }

        @Override
        public void write(char[] text, int from, int length) throws IOException {
            if (closed) {
                throw new IOException("Broken pipe");
            }
            out.write(text, from, length);
        }

        @Override
        public void flush() {}

        @Override
        public void close() {
            closed = true;
        }

        /** Waits for a progress line of this time or later. */
        void reach(long time) {
            eventually()
                    .failFast(() -> assertThat(status).as("%s", err).isNotDone())
                    .until(() -> {
                        String all = out.toString();
                        String last = all.substring(all.lastIndexOf('\n', all.length() - 2) + 1);
                        return last.contains("progress")
                                && last.endsWith("\n")
                                && JsonMapper.shared()
                                                .readTree(last)
                                                .get("time")
                                                .asLong()
                                        >= time;
                    });
        }

        int awaitExit() {
            eventually().until(status::isDone);
            return status.join();
        }
    }

    @Test
    void watchPrintsOneUnbrokenFeedAndEndsWhenItsPipeCloses() {
        // The first rows take more than the megabyte that is kept in memory.
        String query =
                "SELECT id, kind, repeat('é', CASE WHEN id = 1000 THEN 1100000 ELSE 1 END) AS note FROM clients.item";
        churn.upstream().execute("INSERT INTO clients.item VALUES (1000, 'large', 0)");
        API.sql("CREATE MATERIALIZED VIEW clients.notes AS " + query);
        long start = API.caughtUp("clients.notes");
        churn.record(query);
        Watcher watcher = new Watcher("watch", "clients.notes");
        watcher.reach(start);

        for (int round = 0; round < 2; round++) {
            churn.commit(3);
            network.cut();
            churn.commit(3);
            watcher.reach(API.caughtUp("clients.notes"));
        }
        watcher.close();

        assertThat(watcher.awaitExit()).isZero();
        FeedCopy copy = new FeedCopy();
        watcher.out.toString().lines().forEach(copy::take);
        churn.assertFollowed(query, copy.states());
        assertThat(watcher.out.toString()).containsOnlyOnce("\"columns\":");
        assertThat(watcher.err.toString().lines())
                .contains("{\"notice\":\"resumed\"}")
                .allMatch(line -> line.startsWith("{\"notice\":"));
    }

    @Test
    void watchFailsIfWhatItMissedIsCompacted() {
        API.sql("CREATE MATERIALIZED VIEW clients.brief AS " + ITEMS);
        long start = API.caughtUp("clients.brief");
        Watcher watcher = new Watcher("watch", "clients.brief", "--after=now");
        watcher.reach(start);

        compactDuringOutage("clients.brief");

        assertThat(watcher.awaitExit()).isEqualTo(1);
        assertThat(watcher.out.toString()).doesNotContain("\"change\"");
        assertThat(watcher.err.toString().lines())
                .last(InstanceOfAssertFactories.STRING)
                .startsWith("{\"code\":\"compacted\"")
                .contains("since");
    }

    @Test
    void theExampleCacheIsExactThroughCutsCompactionNewColumnsAndALostName() throws IOException {
        String narrow = "SELECT kind FROM clients.item";
        API.sql("CREATE MATERIALIZED VIEW clients.cached AS " + ITEMS);
        API.caughtUp("clients.cached");
        churn.record(ITEMS);
        try (ExampleCache cache = new ExampleCache("http://127.0.0.1:" + network.port())) {
            cache.reach(API.caughtUp("clients.cached"));
            CompletableFuture<Void> load = CompletableFuture.runAsync(() -> churn.commit(40));
            for (int cuts = 0; cuts < 3 || !load.isDone(); cuts++) {
                network.cut();
                cache.reach(API.caughtUp("clients.cached"));
            }
            load.join();
            compactDuringOutage("clients.cached");
            cache.reach(API.caughtUp("clients.cached"));
            churn.assertFollowed(ITEMS, cache.seen);

            API.sql("CREATE OR REPLACE MATERIALIZED VIEW clients.cached AS " + narrow);
            assertThat(cache.reach(API.caughtUp("clients.cached")).get("columns"))
                    .hasToString("[\"kind\"]");
            assertThat(cache.seen).last().isEqualTo(churn.answer(narrow));

            API.sql("ALTER MATERIALIZED VIEW clients.cached RENAME TO set_aside");
            API.sql("CREATE MATERIALIZED VIEW clients.cached AS " + ITEMS);
            cache.reach(API.caughtUp("clients.cached"));
            assertThat(cache.seen).last().isEqualTo(churn.answer(ITEMS));
        }
    }

    private void compactDuringOutage(String relation) {
        network.refuse();
        churn.commit(1);
        API.caughtUp(relation);
        API.sql("COMPACT " + relation);
        network.heal();
    }

    private static ConditionFactory eventually() {
        return await().atMost(FreshetProcess.PATIENCE).pollInSameThread().pollInterval(Duration.ofMillis(20));
    }

    /** The example, run from its source as its README says. */
    private static final class ExampleCache implements AutoCloseable {
        private final Process process;
        private final List<List<String>> seen = new ArrayList<>();

        ExampleCache(String server) throws IOException {
            String jackson = Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
                    .filter(entry -> entry.contains("jackson"))
                    .collect(Collectors.joining(File.pathSeparator));
            process = new ProcessBuilder(
                            FreshetProcess.JAVA,
                            "-XX:TieredStopAtLevel=1",
                            "-XX:+UseSerialGC",
                            "-cp",
                            jackson,
                            "../examples/cache/Cache.java",
                            server,
                            "clients.cached")
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
        }

        /** Keeps looking at the cache until it is at least this new. */
        JsonNode reach(long time) {
            return eventually()
                    .until(this::look, contents -> contents.get("time").asLong() >= time);
        }

        private JsonNode look() throws IOException {
            process.outputWriter().append('\n').flush();
            JsonNode contents =
                    JsonMapper.shared().readTree(process.inputReader().readLine());
            if (contents.get("time").asLong() != 0) {
                seen.add(contents.get("rows")
                        .valueStream()
                        .map(FeedCopy::rowText)
                        .sorted()
                        .toList());
            }
            return contents;
        }

        @Override
        public void close() {
            process.destroy();
        }
    }
}
