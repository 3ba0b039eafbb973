package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.launcher.harness.FreshetProcess;
import dev.freshet.launcher.harness.Workspace;
import dev.freshet.launcher.harness.Workspace.Service;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CloneTest {
    private static final String SLOTS =
            "SELECT slot_name FROM pg_replication_slots WHERE database = current_database() AND NOT temporary";

    @Test
    void aCloneRunsBesideItsOriginalAndNeverTouchesItsSlot() {
        try (Workspace workspace = new Workspace();
                TestDatabase upstream = TestPostgres.shared().newDatabase();
                TestDatabase store = TestPostgres.shared().newDatabase()) {
            upstream.execute("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1)");
            Service original = workspace
                    .serve(Workspace.freePort(), Map.of(), "--store", store.url())
                    .awaitReady();
            original.api().follow("shop", upstream);
            original.api().assertSame(upstream, "TABLE t");
            List<List<String>> originalSlots = upstream.rows(SLOTS);
            original.process().stop();
            String copy = store.name() + "_copy";
            upstream.execute("CREATE DATABASE " + copy + " TEMPLATE " + store.name());

            original.process().start();
            Service clone = workspace
                    .serve(Workspace.freePort(), Map.of(), "--store", store.url() + "_copy", "--clone")
                    .awaitReady();
            upstream.execute("INSERT INTO t VALUES (2)");
            original.awaitReady().api().assertSame(upstream, "TABLE t");
            assertThat(clone.api().rows("SELECT status FROM freshet.sources", Map.of()))
                    .containsExactly(List.of("paused"));
            assertThat(clone.api().rows("TABLE t", Map.of())).containsExactly(List.of("1"));
            assertThat(upstream.rows(SLOTS)).isEqualTo(originalSlots);

            clone.api().sql("ALTER SOURCE shop RESUME");
            clone.api().assertSame(upstream, "TABLE t");
            assertThat(upstream.rows(SLOTS)).hasSize(2).containsAll(originalSlots);

            clone.api().sql("DROP SOURCE shop CASCADE");
            await().atMost(FreshetProcess.PATIENCE)
                    .until(() -> upstream.rows(SLOTS).equals(originalSlots));
            upstream.execute("INSERT INTO t VALUES (3)");
            original.api().assertSame(upstream, "TABLE t");
            original.process().stop();
        }
    }
}
