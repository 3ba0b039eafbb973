package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.FreshetProcess;
import dev.freshet.launcher.harness.Workspace;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.util.List;
import java.util.Map;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** A server on a store of the user's own, and what can go wrong with that store. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class OwnStoreTest {
    private static final ConditionFactory PATIENTLY = await().atMost(FreshetProcess.PATIENCE);

    @AutoClose
    private final Workspace workspace = new Workspace();

    private final TestDatabase store = TestPostgres.shared().newDatabase();
    private final TestDatabase upstream = TestPostgres.shared().newDatabase();
    private final Workspace.Service server = workspace.serve(Workspace.freePort(), Map.of(), "--store", store.url());
    private final Api api = server.api();

    @BeforeAll
    void follow() {
        upstream.execute("""
                CREATE TABLE note (id serial PRIMARY KEY, body text);
                CREATE TABLE archive (id int PRIMARY KEY);
                INSERT INTO archive SELECT generate_series(1, 100)""");
        server.awaitReady();
        api.follow("notes", upstream);
        api.sql("CREATE MATERIALIZED VIEW total AS SELECT count(*) FROM note");
        assertSame();
    }

    @Test
    void itTakesThePlaceOfTheEmbeddedStore() {
        assertThat(server.process().descendants()).isEmpty();
        assertThat(workspace.folder().resolve("freshet-data").toFile().list()).containsExactly("secret.key");
    }

    @Test
    void aFullDiskShowsInTheStatusWhileReadsGoOnAndNothingIsLost() {
        assertSame();
        List<List<String>> before = api.rows("SELECT * FROM total", Map.of());

        whileDiskIsFullFor(
                "%",
                () -> {
                    write(10);
                    PATIENTLY.untilAsserted(() -> assertThat(status()).contains("failing", "No space left on device"));
                    PATIENTLY.untilAsserted(() -> assertThat(api.sql("SELECT * FROM total")
                                    .get("notices")
                                    .toString())
                            .contains("No space left on device"));
                    assertThat(api.rows("SELECT * FROM total", Map.of())).isEqualTo(before);
                });

        assertSame();
        PATIENTLY.untilAsserted(() -> assertThat(status()).contains("running"));
    }

    @Test
    void theBlobsOfACommitThatNeverCameAreCollectedAndTheLogIsTrimmed() {
        String orphans = "SELECT key FROM freshet.blob EXCEPT SELECT unnest(blobs) FROM freshet.batch";
        whileDiskIsFullFor("batch", () -> {
            write(30_000);
            PATIENTLY.untilAsserted(() -> assertThat(status()).contains("failing", "No space left on device"));
            assertThat(store.rows(orphans)).isNotEmpty();
            assertThat(store.rows("SELECT 1 FROM freshet.log_entry")).isNotEmpty();
        });
        assertSame();

        PATIENTLY.untilAsserted(() -> {
            store.execute("UPDATE freshet.loose_blob SET expires_at = '-infinity'");
            assertThat(store.rows(orphans)).isEmpty();
            assertThat(store.rows("SELECT 1 FROM freshet.log_entry")).isEmpty();
        });
        assertThat(store.rows("SELECT key FROM freshet.blob")).isNotEmpty();
    }

    @Test
    void anUnreachableStoreIsNamedAndNothingIsLost() {
        upstream.execute(
                "ALTER DATABASE %1$s ALLOW_CONNECTIONS false; SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = '%1$s'"
                        .formatted(store.name()));
        try {
            write(10);
            Api.Response refused = api.post("SELECT * FROM total", Map.of());
            assertThat(refused.status()).as(refused.body()).isEqualTo(503);
            assertThat(refused.body())
                    .contains("store_unavailable", store.name())
                    .doesNotContain(store.password());
            assertThat(api.isReady()).isFalse();
        } finally {
            upstream.execute("ALTER DATABASE " + store.name() + " ALLOW_CONNECTIONS true");
        }
        server.awaitReady();
        assertSame();
    }

    @Test
    void aDamagedBatchIsNamedAndFailsOnlyItsRelation() {
        // No other test reads the archive, so the server has no copy of it.
        String ofArchive =
                " WHERE collection_id IN (SELECT id FROM freshet.catalog_record WHERE kind = 'subsource' AND definition LIKE '%archive%')";
        PATIENTLY.until(
                () -> !store.rows("SELECT id FROM freshet.batch" + ofArchive).isEmpty());
        String flipByte =
                "UPDATE freshet.batch SET inline = set_byte(inline, 20, get_byte(inline, 20) # 255)" + ofArchive;
        store.execute(flipByte);

        Api.Response refused = api.post("SELECT * FROM archive", Map.of());
        assertThat(refused.status()).as(refused.body()).isEqualTo(500);
        assertThat(refused.body())
                .contains(
                        "damaged_data",
                        "batch " + store.value("SELECT id FROM freshet.batch" + ofArchive),
                        "relation archive");
        write(10);
        assertSame();

        store.execute(flipByte);
        PATIENTLY.untilAsserted(() -> api.assertSame(upstream, "SELECT * FROM archive"));
    }

    /** Makes writes to the tables of the store that are named like this fail as PostgreSQL's do on a full disk. */
    private void whileDiskIsFullFor(String tables, Runnable action) {
        store.execute("""
                CREATE OR REPLACE FUNCTION full_disk() RETURNS trigger LANGUAGE plpgsql AS $$
                BEGIN RAISE disk_full USING MESSAGE = 'could not extend file: No space left on device'; END $$""");
        List<List<String>> names = store.rows(
                "SELECT tablename FROM pg_tables WHERE schemaname = 'freshet' AND tablename LIKE '" + tables + "'");
        names.forEach(name -> store.execute("CREATE TRIGGER full_disk BEFORE INSERT OR UPDATE ON freshet." + name.get(0)
                + " FOR EACH ROW EXECUTE FUNCTION full_disk()"));
        try {
            action.run();
        } finally {
            names.forEach(name -> store.execute("DROP TRIGGER full_disk ON freshet." + name.get(0)));
        }
    }

    private void write(int rows) {
        upstream.execute("INSERT INTO note (body) SELECT md5(random()::text) FROM generate_series(1, " + rows + ")");
    }

    private String status() {
        return api.rows("SELECT status, error FROM freshet.sources", Map.of()).toString();
    }

    private void assertSame() {
        api.assertSame(upstream, "SELECT * FROM note");
        api.assertSame(upstream, "SELECT * FROM total", "SELECT count(*) FROM note");
    }
}
