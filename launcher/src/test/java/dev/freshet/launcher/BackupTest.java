package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.embedded.EmbeddedPostgres;
import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.Checkout;
import dev.freshet.launcher.harness.Workspace;
import dev.freshet.launcher.harness.Workspace.Service;
import dev.freshet.testkit.Programs;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Backs up and restores with the commands of docs/operations.md, while the upstream moves on. */
@Tag("long")
class BackupTest {
    private static final String TOTALS = "SELECT id % 2 AS odd, sum(n) AS total FROM t GROUP BY 1";

    @AutoClose
    private final Workspace workspace = new Workspace();

    @AutoClose
    private final TestDatabase upstream = TestPostgres.shared().newDatabase();

    private long heldTime;

    @Test
    void aCopyOfTheDataFolder() throws IOException {
        try (Checkout shell = new Checkout(workspace.folder(), Map.of())) {
            Service server = workspace.serve();
            define(server.api());
            server.process().stop();
            run(shell, "tar -czf freshet-data");

            server.process().start();
            moveOn(server.awaitReady().api());
            server.process().stop();
            run(shell, "tar -xzf freshet-data");
            server.process().start();

            assertRestored(server.awaitReady().api());
            server.process().stop();
        }
    }

    @Test
    void aDumpOfARunningStore() throws IOException {
        Programs.require("pg_config");
        Path programs;
        try (Checkout shell = new Checkout(workspace.folder().resolve("look"), Map.of())) {
            // The embedded PostgreSQL has no pg_dump, and an older one refuses it.
            programs = Path.of(shell.start("pg_config --bindir").finish().strip());
        }
        try (EmbeddedPostgres postgres = EmbeddedPostgres.startInstalled(
                        programs.getParent(), workspace.folder().resolve("own"), Map.of("fsync", "off"));
                Checkout shell = new Checkout(
                        workspace.folder(),
                        Map.of(
                                "PATH", programs + ":" + System.getenv("PATH"),
                                "FRESHET_STORE", postgres.url("postgres"),
                                "NEW_STORE", postgres.url("restored")))) {
            Service original = serveOn(postgres.url("postgres"));
            define(original.api());
            run(shell, "pg_dump");
            moveOn(original.api());
            original.process().stop();

            shell.start("psql \"$FRESHET_STORE\" -c 'CREATE DATABASE restored'").finish();
            run(shell, "pg_restore");
            Service restored = serveOn(postgres.url("restored"));

            assertRestored(restored.api());
            restored.process().stop();
        }
    }

    private Service serveOn(String store) {
        return workspace.serve(Workspace.freePort(), Map.of(), "--store", store).awaitReady();
    }

    private void define(Api api) {
        upstream.execute("CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t VALUES (1, 10), (2, 20), (3, 30)");
        api.follow("shop", upstream);
        api.sql("CREATE MATERIALIZED VIEW totals AS " + TOTALS);
        heldTime = api.caughtUp("totals");
        api.sql("CREATE HOLD audit ON totals AT " + heldTime);
    }

    /** What the backup lacks. */
    private void moveOn(Api api) {
        api.sql("CREATE ALIAS later FOR t");
        upstream.execute("DELETE FROM t WHERE id = 1; INSERT INTO t VALUES (4, 40)");
        api.assertSame(upstream, "TABLE totals", TOTALS);
    }

    private void assertRestored(Api api) {
        upstream.execute("UPDATE t SET n = n + 1");
        api.assertSame(upstream, "TABLE totals", TOTALS);
        assertThat(api.rows("TABLE totals ORDER BY odd", Map.of("asOf", heldTime)))
                .containsExactly(List.of("0", "20"), List.of("1", "40"));
        assertThat(api.post("TABLE later", Map.of()).body()).contains("unknown_name");

        api.sql("CREATE ALIAS later FOR t");
        api.assertSame(upstream, "TABLE later", "TABLE t");
        assertThat(upstream.rows(
                        "SELECT 1 FROM pg_replication_slots WHERE database = current_database() AND NOT temporary"))
                .hasSize(1);
    }

    private static void run(Checkout shell, String command) throws IOException {
        List<Guide.Block> blocks = Guide.blocks("docs/operations.md").stream()
                .filter(block -> block.text().contains(command))
                .toList();
        assertThat(blocks).hasSize(1);
        shell.start(blocks.get(0).text()).finish();
    }
}
