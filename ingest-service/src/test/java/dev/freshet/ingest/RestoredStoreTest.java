package dev.freshet.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.model.catalog.Mirror;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import org.junit.jupiter.api.Test;

class RestoredStoreTest {
    @Test
    void changesThatOnlyTheLostStoreHadAreCopiedAgain() {
        TestDatabase upstream = TestPostgres.shared().newDatabase();
        TestDatabase store = TestPostgres.shared().newDatabase();
        TestDatabase backup = TestPostgres.shared().newDatabase();
        upstream.execute("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1), (2)");
        Mirror mirror;
        try (RunningIngest ingest = new RunningIngest(store.url())) {
            mirror = ingest.follow(ingest.createSource(upstream), upstream, "t");
            ingest.awaitSnapshot(mirror);
        }
        backup.close();
        upstream.execute("CREATE DATABASE " + backup.name() + " TEMPLATE " + store.name());
        try (RunningIngest ingest = new RunningIngest(store.url())) {
            upstream.execute("UPDATE t SET id = 3 WHERE id = 1");
            ingest.contents(mirror).assertEqualTo(upstream, "SELECT *, tableoid FROM t");
            RunningIngest.awaitAcknowledged(upstream);
        }

        try (RunningIngest restored = new RunningIngest(backup.url())) {
            assertThat(restored.awaitStale(mirror)).contains("the store was restored");
            restored.contents(restored.succeed(mirror)).assertEqualTo(upstream, "SELECT *, tableoid FROM t");
        }
    }
}
