package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.FreshetProcess;
import dev.freshet.launcher.harness.Workspace;
import dev.freshet.launcher.harness.Workspace.Service;
import dev.freshet.testkit.FaultyProxy;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import dev.freshet.testkit.TestS3;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class S3Test {
    private static final String TOTALS = "SELECT id % 7 AS k, count(*) AS n, sum(v) AS total FROM t GROUP BY 1";
    private static final String OLD = "SELECT count(*), sum(v) FROM old";

    private final TestS3 s3 = TestS3.shared();
    private final String prefix = s3.newPrefix();

    @AutoClose
    private final Workspace workspace = new Workspace();

    @AutoClose
    private final FaultyProxy proxy = new FaultyProxy(s3.port());

    @AutoClose
    private final TestDatabase upstream = TestPostgres.shared().newDatabase();

    private final TestDatabase store = TestPostgres.shared().newDatabase();

    @Test
    void aStoreTakesUpS3OutlivesItsOutagesAndLeavesIt() throws IOException {
        upstream.execute("CREATE TABLE t (id int PRIMARY KEY, v bigint); CREATE TABLE old (LIKE t INCLUDING ALL)");
        insert("old", 1);
        Service plain = serve(Map.of("JDK_JAVA_OPTIONS", "-Xlog:class+load:file=classes.log"))
                .awaitReady();
        plain.api().follow("shop", upstream);
        plain.api().sql("CREATE MATERIALIZED VIEW totals AS " + TOTALS);
        plain.api().assertSame(upstream, OLD);
        plain.process().stop();
        assertThat(Files.readAllLines(workspace.folder().resolve("classes.log")))
                .anyMatch(line -> line.contains("PlacedBlobs"))
                .noneMatch(line -> line.contains("software.amazon"));

        Service server = serve(Map.of(), "--blobs", prefix).awaitReady();
        Api api = server.api();
        insert("t", 1);
        api.assertSame(upstream, "TABLE totals", TOTALS);
        api.assertSame(upstream, OLD);
        assertThat(s3.list(prefix + "/" + store.value("SELECT id FROM freshet.identity")))
                .hasSizeGreaterThan(1)
                .containsAll(store.rows("SELECT key FROM freshet.s3_blob").stream()
                        .map(row -> row.get(0))
                        .toList());

        // A small change arrives without S3, and a large one waits for it.
        proxy.refuse();
        upstream.execute("UPDATE t SET v = 0 WHERE id = 1");
        api.assertSame(upstream, "TABLE totals", TOTALS);
        insert("t", 100_001);
        await().atMost(FreshetProcess.PATIENCE)
                .until(() -> api.rows("SELECT status, error FROM freshet.sources", Map.of())
                        .toString()
                        .contains("failing, cannot write to " + prefix));
        assertThat(api.rows("SELECT sum(n) FROM totals", Map.of())).containsExactly(List.of("40000"));
        assertThat(api.isReady()).isTrue();
        proxy.heal();
        await().atMost(FreshetProcess.PATIENCE).untilAsserted(() -> api.assertSame(upstream, "TABLE totals", TOTALS));
        server.process().kill();

        FreshetProcess forgetful = serve(Map.of()).process();
        assertThat(forgetful.awaitExit()).isEqualTo(1);
        assertThat(forgetful.output()).hasLineCount(1).contains("--blobs " + prefix);

        Service back = serve(Map.of(), "--move-blobs").awaitReady();
        proxy.refuse();
        back.api().assertSame(upstream, "SELECT count(*), sum(v) FROM t");
        back.api().assertSame(upstream, "TABLE totals", TOTALS);
        back.process().stop();
        assertThat(server.process().output()).doesNotContain("ERROR", "\tat ", s3.secretKey());
    }

    /** One transaction that is too large to be kept inline. */
    private void insert(String table, int firstId) {
        upstream.execute("INSERT INTO %s SELECT n, hashint8extended(n, 0) FROM generate_series(%d, %d) n"
                .formatted(table, firstId, firstId + 39_999));
    }

    private Service serve(Map<String, String> more, String... options) {
        Map<String, String> variables = new HashMap<>(more);
        variables.putAll(Map.of(
                "FRESHET_STORE", store.url(),
                "FRESHET_S3_ENDPOINT", proxy.url(s3.endpoint()),
                "FRESHET_S3_REGION", TestS3.REGION,
                "FRESHET_S3_ACCESS_KEY", TestS3.ACCESS_KEY,
                "FRESHET_S3_SECRET_KEY", s3.secretKey()));
        return workspace.serve(Workspace.freePort(), variables, options);
    }
}
