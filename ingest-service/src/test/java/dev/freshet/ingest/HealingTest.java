package dev.freshet.ingest;

import static dev.freshet.ingest.RunningIngest.PATIENCE;
import static dev.freshet.ingest.RunningIngest.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.Source;
import dev.freshet.store.source.SourceStatus.State;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import dev.freshet.testkit.UncheckedSqlException;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the service does by itself when an upstream is replaced or altered. */
class HealingTest {
    private static final String TABLE =
            "CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t VALUES (1, 0), (2, 0)";

    /** Moves the WAL on by up to a segment. */
    private static final String SKIP = "UPDATE t SET n = n + 1; SELECT pg_switch_wal();";

    @AutoClose
    private static RunningIngest ingest;

    @AutoClose
    private static TestPostgres server;

    private TestDatabase upstream;
    private Source source;
    private Mirror mirror;

    @BeforeAll
    static void start() {
        server = TestPostgres.start(Map.of("wal_keep_size", "0", "max_slot_wal_keep_size", "80MB"));
        ingest = new RunningIngest();
    }

    @BeforeEach
    void createSource() {
        upstream = server.newDatabase();
        upstream.execute(TABLE);
        source = ingest.createSource(upstream);
        mirror = ingest.follow(source, upstream, "t");
        ingest.awaitSnapshot(mirror);
    }

    @AfterEach
    void dropSource() {
        ingest.drop(source);
        eventually().until(() -> ingest.store.catalog().retired().block().isEmpty());
        upstream.close();
    }

    @Test
    void afterAFailoverToLowerPositionsAWaitEndsOnlyInTheNewEpoch() throws IOException {
        Backup backup = Backup.take(server, upstream);
        upstream.execute(SKIP.repeat(2));
        ingest.awaitUpstream(source, PATIENCE);
        long position = loggedPosition();
        ingest.stop();
        backup.failOver(upstream);
        ingest.start();
        ingest.awaitUpstream(source, PATIENCE);
        assertThat(ingest.frontier(mirror).stale()).isTrue();
        assertThat(loggedPosition()).isLessThan(position);
        assertHeals("failed over, from timeline");
    }

    @ParameterizedTest(name = "{1}")
    @CsvSource({"0, restored to an earlier state", "3, lacks the last transaction"})
    void filesThatWerePutBackAreNoticedHoweverFarTheyHaveGoneSince(int segments, String why) throws IOException {
        Backup backup = Backup.take(server, upstream);
        upstream.execute(SKIP + "DELETE FROM t WHERE id = 1");
        ingest.awaitUpstream(source, PATIENCE);
        ingest.stop();
        backup.restore();
        upstream.execute(SKIP.repeat(segments));
        ingest.start();
        assertHeals(why);
    }

    @Test
    void anInvalidatedSlotIsReplaced() {
        pause();
        upstream.execute(SKIP.repeat(8) + "CHECKPOINT");
        ingest.setPaused(source, false);
        assertHeals("was invalidated");
    }

    @Test
    void anEpochThatWasCutOffWhileMakingItsSlotBeginsAgain() throws SQLException {
        pause();
        upstream.execute(
                "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots; DELETE FROM t WHERE id = 1");
        try (Connection writer = upstream.connect();
                Statement statement = writer.createStatement()) {
            statement.execute("BEGIN; INSERT INTO t VALUES (3, 3)");
            ingest.setPaused(source, false);
            ingest.awaitStatus(
                    source,
                    status -> status.failure() != null && status.failure().code() == ErrorCode.NOT_READY);
            ingest.stop();
            assertThat(ingest.frontier(mirror).stale()).isTrue();
            statement.execute("COMMIT");
        }
        ingest.start();
        assertHeals("was dropped");
    }

    @Test
    void inAnotherClusterTablesAreFoundByName() {
        TestDatabase other = TestPostgres.shared().newDatabase();
        other.execute("CREATE TABLE t (n int, id int PRIMARY KEY); INSERT INTO t VALUES (5, 7)");
        ingest.stop();
        upstream.close();
        upstream = other;
        ingest.setPassword(source, other.password());
        ingest.change(
                catalog -> catalog.with(source.at(TestUpstreams.endpoint(other).url(), source.passwordSecretId())));
        ingest.start();
        assertHeals("another database or cluster");
    }

    @Test
    void aTableThatLosesItsIdentityWhilePausedCanBeWrittenAgain() {
        pause();
        upstream.execute("ALTER TABLE t DROP CONSTRAINT t_pkey");
        eventually()
                .ignoreException(UncheckedSqlException.class)
                .untilAsserted(() -> upstream.execute("DELETE FROM t WHERE id = 1"));
        assertThat(ingest.relocate(mirror).problem()).contains("public.t", "no usable replica identity");
        upstream.execute("ALTER TABLE t ADD PRIMARY KEY (id)");
        ingest.setPaused(source, false);
        assertHeals("publication was altered");
    }

    @Test
    void aRenamedTableDriftsAndIsFoundByItsIdBeforeItsName() {
        upstream.execute("ALTER TABLE t RENAME TO u;" + TABLE);
        ingest.awaitUpstream(source, PATIENCE);
        assertThat(ingest.frontier(mirror).driftedAt()).isPositive();
        assertThat(ingest.relocate(mirror).table().name()).isEqualTo("u");
        upstream.execute("DROP TABLE u");
        assertThat(ingest.relocate(mirror).table().name()).isEqualTo("t");
        upstream.execute("DROP TABLE t");
        assertThat(ingest.relocate(mirror).problem()).contains("public.t was dropped");
    }

    @Test
    void rowSecurityThatComesLaterHidesNothingFromTheStreamAndRefusesASnapshot() {
        upstream.execute("CREATE ROLE guarded LOGIN REPLICATION PASSWORD '" + upstream.password() + "';"
                + "ALTER DATABASE " + upstream.name() + " OWNER TO guarded; ALTER TABLE t OWNER TO guarded;"
                + "GRANT USAGE ON SCHEMA public TO guarded");
        pause();
        eventually()
                .until(() -> upstream.rows("SELECT FROM pg_locks WHERE locktype = 'advisory'")
                        .isEmpty());
        upstream.execute(
                "ALTER PUBLICATION " + upstream.value("SELECT pubname FROM pg_publication") + " OWNER TO guarded");
        ingest.change(catalog ->
                catalog.with(source.at(source.url().replace("postgres@", "guarded@"), source.passwordSecretId())));
        assertHeals("was altered");

        upstream.execute(
                "ALTER TABLE t ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY; INSERT INTO t VALUES (3, 3)");
        ingest.contents(mirror).assertEqualTo(upstream, "SELECT *, tableoid FROM t");
        assertThat(ingest.relocate(mirror).problem()).contains("row-level security");
        assertThat(ingest.awaitStale(ingest.follow(source, upstream, "t"))).contains("row-level security");
    }

    @Test
    void anIdleSourceAdvancesItsSlotPastOtherDatabasesWrites() {
        try (TestDatabase busy = server.newDatabase()) {
            busy.execute(TABLE);
            RunningIngest.awaitAcknowledged(upstream);
        }
    }

    private void pause() {
        ingest.setPaused(source, true);
        ingest.awaitStatus(source, status -> status.state() == State.PAUSED);
        eventually()
                .until(() -> upstream.rows("SELECT FROM pg_replication_slots WHERE active")
                        .isEmpty());
    }

    private long loggedPosition() {
        return ingest.store.log().resume(source.id()).block().boundary().position();
    }

    private void assertHeals(String why) {
        assertThat(ingest.awaitStale(mirror)).contains(why);
        mirror = ingest.succeed(mirror);
        ingest.awaitSnapshot(mirror);
        upstream.execute("UPDATE t SET n = n + 100");
        ingest.contents(mirror).assertEqualTo(upstream, "SELECT *, tableoid FROM t");
    }
}
