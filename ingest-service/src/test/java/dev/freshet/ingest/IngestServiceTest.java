package dev.freshet.ingest;

import static dev.freshet.ingest.RunningIngest.PATIENCE;
import static dev.freshet.ingest.RunningIngest.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.Source;
import dev.freshet.store.source.Snapshot;
import dev.freshet.store.source.SourceStatus.State;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The whole service, from a catalog commit to the store's snapshots and logs. */
class IngestServiceTest {
    private static final String TABLE =
            "CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t SELECT g, 0 FROM generate_series(1, 1000) g";
    private static final String OUR_SLOTS = " FROM pg_replication_slots WHERE database = current_database()";
    private static final Duration BRIEFLY = Duration.ofMillis(300);

    private static RunningIngest ingest;

    @AutoClose
    private final CapturedLog log = new CapturedLog();

    private TestDatabase upstream;
    private Source source;
    private Mirror mirror;

    @BeforeAll
    static void startService() {
        ingest = new RunningIngest();
    }

    @AfterAll
    static void stopService() {
        ingest.close();
    }

    @BeforeEach
    void createUpstream() {
        upstream = TestPostgres.shared().newDatabase();
        upstream.execute(TABLE);
    }

    @AfterEach
    void logsNoPasswordAndNoFault() {
        ingest.store.catalog().current().block().all(Source.class).forEach(ingest::drop);
        awaitForgotten();
        assertThat(log.text()).doesNotContain(upstream.password(), "Internal fault");
    }

    @Test
    void theSnapshotMeetsTheLogExactlyBesideRunningWrites() {
        try (Writers writers = new Writers(upstream)) {
            createSource();
            writers.awaitMore();
        }
        assertCaughtUp();
        ingest.awaitStatus(source, status -> status.state() == State.RUNNING);
    }

    @Test
    void goesOnFromTheStoredPositionAfterRestartsAndCutConnections() {
        createSource();
        Snapshot first = ingest.awaitSnapshot(mirror);
        try (Writers writers = new Writers(upstream)) {
            ingest.stop();
            writers.awaitMore();
            ingest.start();
            for (String purpose : List.of("stream", "catalog", "marker")) {
                ingest.awaitUpstream(source, PATIENCE);
                assertThat(cut(purpose)).isPositive();
                writers.awaitMore();
            }
        }
        assertCaughtUp();
        assertThat(ingest.awaitSnapshot(mirror).id()).isEqualTo(first.id());
    }

    @Test
    void aLargeTransactionThatIsCutOffIsLoggedOnce() {
        upstream.execute("ALTER TABLE t ADD filler text");
        createSource();
        upstream.execute("INSERT INTO t SELECT g, 0, repeat('x', 1000) FROM generate_series(1001, 31000) g");
        eventually().pollInterval(Duration.ofMillis(2)).until(() -> ingest.operationsStored(source) > 0);
        cut("stream");
        assertCaughtUp();
    }

    @Test
    void letsTheUpstreamForgetWhatIsStored() {
        createSource();
        upstream.execute("UPDATE t SET n = 1");
        RunningIngest.awaitAcknowledged(upstream);
        assertCaughtUp();
    }

    @Test
    void addsAndRemovesTablesBesideTheStream() {
        createSource();
        upstream.execute("CREATE TABLE u (LIKE t INCLUDING ALL); INSERT INTO u TABLE t");
        Mirror added = ingest.follow(source, upstream, "u");
        ingest.awaitSnapshot(added);
        upstream.execute("UPDATE u SET n = 2 WHERE id < 10; DELETE FROM t WHERE id > 5");
        ingest.contents(added).assertEqualTo(upstream, "SELECT *, tableoid FROM u");
        assertCaughtUp();

        ingest.change(catalog -> catalog.without(added.id()));
        eventually().until(() -> published().equals(List.of(List.of("t"))));
    }

    @Test
    void aPausedSourceReadsNothingAndLosesNothing() {
        createSource();
        ingest.setPaused(source, true);
        ingest.awaitStatus(source, status -> status.state() == State.PAUSED);
        eventually()
                .until(() -> upstream.rows("SELECT" + OUR_SLOTS + " AND active").isEmpty());
        upstream.execute("UPDATE t SET n = 1 WHERE id < 100");
        FreshetException timeout = failureOfWaiting();
        assertThat(timeout.code()).isEqualTo(ErrorCode.TIMEOUT);
        assertThat(timeout.detail()).contains(source.name(), "it is paused");
        assertThat(timeout.hint()).contains("RESUME");

        ingest.setPaused(source, false);
        assertCaughtUp();
    }

    @Test
    void aWrongPasswordIsReportedUnseenAndCanBeMended() {
        createSource();
        ingest.setPassword(source, "hunter2");
        FreshetException failure = awaitFailure(ErrorCode.UPSTREAM_AUTHENTICATION);
        upstream.execute("TRUNCATE t; INSERT INTO t VALUES (1, 1)");
        assertThat(failureOfWaiting().detail()).contains("refused the password").doesNotContain("hunter2");
        assertThat(failure.detail() + failure.hint() + log.text()).doesNotContain("hunter2");

        ingest.setPassword(source, upstream.password());
        assertCaughtUp();
        ingest.awaitStatus(source, status -> status.state() == State.RUNNING && status.failure() == null);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            replication slot OURS was dropped | SELECT pg_drop_replication_slot('OURS')
            publication OURS was dropped      | DROP PUBLICATION OURS
            publication OURS was altered      | ALTER PUBLICATION OURS SET (publish = 'insert'); DELETE FROM t WHERE id = 1; ALTER PUBLICATION OURS SET (publish = 'insert, update, delete, truncate')
            is ahead of Freshet               | UPDATE t SET n = 1; SELECT pg_replication_slot_advance('OURS', pg_current_wal_lsn())
            """)
    void aGapInTheStreamBeginsANewEpoch(String why, String damage) {
        createSource();
        String name = upstream.value("SELECT pubname FROM pg_publication");
        ingest.setPaused(source, true);
        eventually()
                .until(() -> upstream.rows("SELECT" + OUR_SLOTS + " AND active").isEmpty());
        upstream.execute(damage.replace("OURS", name));
        ingest.setPaused(source, false);
        assertThat(ingest.awaitStale(mirror)).contains(why.replace("OURS", name));
        mirror = ingest.succeed(mirror);
        ingest.awaitSnapshot(mirror);
        upstream.execute("UPDATE t SET n = 2 WHERE id < 10");
        assertCaughtUp();
    }

    @Test
    void aTableThatLosesItsKeyFailsAloneAndCanBeWrittenAgain() {
        upstream.execute("CREATE TABLE u (id int PRIMARY KEY); INSERT INTO u VALUES (1)");
        createSource();
        Mirror broken = ingest.follow(source, upstream, "u");
        ingest.awaitSnapshot(broken);
        upstream.execute("ALTER TABLE u DROP CONSTRAINT u_pkey; UPDATE t SET n = 3");
        assertCaughtUp();
        assertThat(ingest.awaitStale(broken)).contains("public.u", "replica identity");
        eventually().until(() -> published().equals(List.of(List.of("t"))));
        upstream.execute("DELETE FROM u");
    }

    @Test
    void droppingASourceLeavesNothingUpstream() {
        createSource();
        ingest.awaitUpstream(source, PATIENCE);
        ingest.drop(source);
        assertNothingLeft();
        assertThat(failureOfWaiting().code()).isEqualTo(ErrorCode.NOT_FOUND);
    }

    @Test
    void aSourceDroppedWhileIngestIsDownIsCleanedUpLater() {
        createSource();
        ingest.stop();
        ingest.drop(source);
        ingest.start();
        assertNothingLeft();
    }

    @Test
    void aSourceThatWaitsForAnOpenTransactionSaysSoAndCanBeDropped() throws SQLException {
        try (Connection writer = upstream.connect();
                Statement statement = writer.createStatement()) {
            statement.execute("BEGIN; UPDATE t SET n = 1");
            source = ingest.createSource(upstream);
            assertThat(awaitFailure(ErrorCode.NOT_READY).detail()).contains("waiting for an upstream transaction");
            ingest.drop(source);
            assertNothingLeft();
        }
    }

    @Test
    void outlastsARestartOfTheUpstreamAndCleansUpOnceItIsBack() {
        try (TestPostgres server = TestPostgres.start(Map.of());
                CapturedLog log = new CapturedLog()) {
            upstream = server.newDatabase();
            upstream.execute(TABLE);
            createSource();
            upstream.execute("UPDATE t SET n = 1");
            server.stop();
            awaitFailure(ErrorCode.UPSTREAM_UNREACHABLE);
            server.restart();
            upstream.execute("UPDATE t SET n = n + 1 WHERE id < 50");
            assertCaughtUp();

            server.stop();
            ingest.drop(source);
            server.restart();
            assertNothingLeft();
            assertThat(log.text()).doesNotContain("EmissionException", "Internal fault");
        }
    }

    private void createSource() {
        source = ingest.createSource(upstream);
        mirror = ingest.follow(source, upstream, "t");
        ingest.awaitSnapshot(mirror);
    }

    private void assertCaughtUp() {
        ingest.contents(mirror).assertEqualTo(upstream, "SELECT *, tableoid FROM t");
    }

    private void assertNothingLeft() {
        awaitForgotten();
        assertThat(upstream.rows("SELECT slot_name" + OUR_SLOTS + " UNION ALL SELECT pubname FROM pg_publication"))
                .isEmpty();
        eventually()
                .untilAsserted(() -> assertThat(upstream.rows("SELECT application_name" + connections("%")))
                        .isEmpty());
    }

    private static void awaitForgotten() {
        eventually().until(() -> ingest.store.catalog().retired().block().isEmpty());
    }

    private FreshetException awaitFailure(ErrorCode code) {
        return ingest.awaitStatus(
                        source,
                        status -> status.failure() != null && status.failure().code() == code)
                .failure();
    }

    private FreshetException failureOfWaiting() {
        return catchThrowableOfType(FreshetException.class, () -> ingest.awaitUpstream(source, BRIEFLY));
    }

    private int cut(String purpose) {
        return upstream.rows("SELECT pg_terminate_backend(pid)" + connections(purpose))
                .size();
    }

    private static String connections(String purpose) {
        return " FROM pg_stat_activity WHERE datname = current_database() AND application_name LIKE 'freshet " + purpose
                + "'";
    }

    private List<List<String>> published() {
        return upstream.rows("SELECT tablename FROM pg_publication_tables");
    }
}
