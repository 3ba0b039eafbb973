package dev.freshet.ingest;

import static dev.freshet.ingest.RunningIngest.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;
import static org.junit.jupiter.api.parallel.ResourceAccessMode.READ;

import dev.freshet.ingest.upstream.Endpoint;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.Source;
import dev.freshet.testkit.FaultyProxy;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A source behind a network that goes silent. With {@code connect_timeout=1}, three seconds of silence are too many. */
class ConnectionLossTest {
    /** The test that restarts the service has it to itself. */
    private static final String SERVICE = "service";

    private static RunningIngest ingest;

    private final TestDatabase upstream = TestPostgres.shared().newDatabase();

    @AutoClose
    private final FaultyProxy proxy = new FaultyProxy(upstream);

    @AutoClose
    private final CapturedLog log = new CapturedLog();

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

    @AfterEach
    void leavesNothingUpstream() {
        ingest.drop(source);
        eventually().until(() -> ingest.store.catalog().retired().block().isEmpty());
        eventually()
                .untilAsserted(() -> assertThat(upstream.rows(
                                "SELECT application_name FROM pg_stat_activity WHERE datname = current_database()"
                                        + " AND application_name ~ '^freshet (snapshot|stream)'"))
                        .isEmpty());
        assertThat(log.text()).doesNotContain("Internal fault", "onErrorDropped");
    }

    @ParameterizedTest
    @Execution(CONCURRENT)
    @ResourceLock(value = SERVICE, mode = READ)
    @ValueSource(strings = {"stream", "catalog", "marker"})
    void replacesAConnectionThatIsHalfOpen(String purpose) {
        createSource();
        assertCaughtUp();
        assertThat(proxy.silence("freshet " + purpose)).isPositive();
        assertCaughtUp();
    }

    @ParameterizedTest
    @Execution(CONCURRENT)
    @ResourceLock(value = SERVICE, mode = READ)
    @ValueSource(strings = {"ADD TABLE", "EXPORT_SNAPSHOT", "COPY (SELECT"})
    void startsAgainWhenAStatementIsNeverAnswered(String statement) {
        proxy.silenceAt(statement);
        createSource();
        assertCaughtUp();
        assertThat(proxy.strikes()).isOne();
    }

    @Test
    @Execution(CONCURRENT)
    @ResourceLock(value = SERVICE, mode = READ)
    void saysThatTheUpstreamIsSilentAndGoesOnWhenItIsBack() {
        createSource();
        assertCaughtUp();
        proxy.partition();
        ingest.awaitStatus(
                source,
                status -> status.failure() != null && status.failure().detail().contains("does not answer"));
        proxy.heal();
        assertCaughtUp();
        ingest.awaitStatus(source, status -> status.failure() == null);
    }

    @Test
    @Execution(CONCURRENT)
    @ResourceLock(value = SERVICE, mode = READ)
    void aStreamThatTheServerEndsIsNoFault() {
        createSource();
        assertCaughtUp();
        upstream.execute(
                "SELECT pg_terminate_backend(active_pid) FROM pg_replication_slots WHERE database = current_database()");
        assertCaughtUp();
    }

    @Test
    @ResourceLock(SERVICE)
    void aSnapshotThatACrashInterruptsStartsAgainAndFreesItsLocks() {
        proxy.silenceAt("ROLLBACK TO");
        createSource(600);
        eventually().until(() -> proxy.strikes() == 1);
        var first = ingest.store.snapshots().all().block().get(mirror.id());
        ingest.stop();
        upstream.execute("DELETE FROM t WHERE id % 2 = 0");
        ingest.start();

        assertCaughtUp();
        assertThat(ingest.awaitSnapshot(mirror).id()).isNotEqualTo(first.id());
        upstream.execute("BEGIN; SET LOCAL lock_timeout = '10s'; LOCK t; COMMIT");
    }

    private void createSource() {
        createSource(1);
    }

    private void createSource(int connectTimeout) {
        upstream.execute("CREATE TABLE t (id serial PRIMARY KEY); INSERT INTO t SELECT FROM generate_series(1, 100)");
        String url = proxy.url(TestUpstreams.endpoint(upstream).url()) + "?sslmode=disable&connect_timeout="
                + connectTimeout;
        source = ingest.createSource(new Endpoint(url, upstream.password()));
        mirror = ingest.follow(source, upstream, "t");
    }

    private void assertCaughtUp() {
        ingest.awaitSnapshot(mirror);
        upstream.execute("INSERT INTO t DEFAULT VALUES");
        ingest.contents(mirror).assertEqualTo(upstream, "SELECT *, tableoid FROM t");
    }
}
