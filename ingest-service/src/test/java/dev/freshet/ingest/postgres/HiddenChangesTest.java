package dev.freshet.ingest.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.freshet.ingest.Contents;
import dev.freshet.ingest.upstream.StreamGap;
import dev.freshet.ingest.upstream.Verdict;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.upstream.UpstreamTable;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What the stream does not show is in the verdict that comes before anything is logged, and nothing harmless is. */
class HiddenChangesTest {
    private static final String TABLES = """
            DROP SCHEMA IF EXISTS public, other, moved CASCADE; CREATE SCHEMA public; CREATE SCHEMA other;
            CREATE TYPE mood AS ENUM ('sad', 'glad'); CREATE TYPE pair AS (a int, m mood);
            CREATE TABLE t (id int PRIMARY KEY, m mood, v int, at timestamp, code int NOT NULL DEFAULT 0);
            CREATE UNIQUE INDEX by_code ON t (code); INSERT INTO t VALUES (1, 'sad', 0); ALTER TABLE t ADD late int DEFAULT 7;
            CREATE TABLE nested (id int PRIMARY KEY, pairs pair[]); ALTER TABLE nested REPLICA IDENTITY FULL;
            CREATE TABLE parted (id int PRIMARY KEY) PARTITION BY LIST (id);
            CREATE TABLE one PARTITION OF parted FOR VALUES IN (1); CREATE TABLE loose (id int PRIMARY KEY)""";

    private static final String HARMFUL = """
            t      | it was dropped           | DROP TABLE t
            t      | column "v" was dropped   | BEGIN; ALTER TABLE t DROP v, ADD v int; UPDATE t SET v = 1; COMMIT
            t      | from integer to bigint   | ALTER TABLE t ALTER v TYPE bigint
            t      | the table rewritten      | ALTER TABLE t ALTER v TYPE int USING v + 1
            t      | the table rewritten      | ALTER TABLE t ALTER late TYPE int USING late + 1
            t      | sent with another type   | ALTER TABLE t ALTER at TYPE timestamptz; UPDATE t SET at = now(); ALTER TABLE t ALTER at TYPE timestamp
            t      | a label                  | ALTER TYPE mood RENAME VALUE 'sad' TO 'blue'
            t      | a label                  | ALTER TYPE mood RENAME VALUE 'sad' TO 'blue'; UPDATE t SET v = 1; ALTER TYPE mood RENAME VALUE 'blue' TO 'sad'
            nested | a label or a field       | ALTER TYPE mood RENAME VALUE 'sad' TO 'blue'
            nested | a label or a field       | ALTER TYPE pair ADD ATTRIBUTE b int
            t      | replica identity changed | ALTER TABLE t DROP CONSTRAINT t_pkey
            t      | replica identity changed | ALTER TABLE t REPLICA IDENTITY USING INDEX by_code
            t      | replica identity changed | ALTER TABLE t REPLICA IDENTITY NOTHING; INSERT INTO t (id, code) VALUES (2, 2); ALTER TABLE t REPLICA IDENTITY DEFAULT
            nested | replica identity changed | ALTER TABLE nested DROP CONSTRAINT nested_pkey; INSERT INTO nested VALUES (1), (1); TRUNCATE nested; ALTER TABLE nested ADD PRIMARY KEY (id)
            t      | partition or child       | CREATE TABLE child () INHERITS (t)
            parted | partition or child       | CREATE TABLE two PARTITION OF parted FOR VALUES IN (2); INSERT INTO parted VALUES (2)
            parted | partition or child       | ALTER TABLE parted ATTACH PARTITION loose DEFAULT
            parted | partition or child       | ALTER TABLE parted DETACH PARTITION one CONCURRENTLY
            parted | attached or detached     | ALTER TABLE parted DETACH PARTITION one; ALTER TABLE parted ATTACH PARTITION one DEFAULT
            t      | publication was altered  | ALTER PUBLICATION OURS DROP TABLE t; DELETE FROM t; ALTER PUBLICATION OURS ADD TABLE t
            t      | publication was altered  | ALTER PUBLICATION OURS DROP TABLE t; ALTER TABLE t SET UNLOGGED
            t      | publication was altered  | ALTER PUBLICATION OURS SET TABLE t WHERE (id > 1)
            t      | publication was altered  | ALTER PUBLICATION OURS SET TABLE t (id, v)
            """;

    private static TestDatabase database;

    @BeforeAll
    static void createDatabase() {
        database = TestPostgres.shared().newDatabase();
    }

    @BeforeEach
    void createTables() {
        database.execute(TABLES);
    }

    static Stream<Arguments> harmful() {
        boolean hasFilters = Integer.parseInt(database.value("SHOW server_version_num")) >= 150000;
        return HARMFUL.lines()
                .filter(line -> hasFilters || !line.contains("SET TABLE"))
                .map(line -> line.split(" *\\| *"))
                .flatMap(cells -> Stream.of(false, true).map(down -> Arguments.of(cells[0], cells[1], cells[2], down)));
    }

    @ParameterizedTest(name = "{2}, while down: {3}")
    @MethodSource("harmful")
    void aHarmfulChangeFailsTheMirrorAndUnpublishesIt(String table, String why, String change, boolean down) {
        try (Capture capture = new Capture(database, table).follow()) {
            assertThat(capture.failure()).isNull();
            change(capture, change, down);
            assertThat(capture.failure()).hasMessageContainingAll("public." + table, why);
            capture.follow();
            assertThat(database.rows("TABLE pg_publication_rel")).isEmpty();
        }
    }

    @ParameterizedTest(name = "{1}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            false | BEGIN; ALTER TABLE t ADD extra float8 DEFAULT random(); UPDATE t SET v = 1; COMMIT
            false | VACUUM FULL t; CLUSTER t USING t_pkey; REINDEX TABLE CONCURRENTLY t
            false | TRUNCATE t; INSERT INTO t VALUES (5)
            false | ALTER TABLE t REPLICA IDENTITY FULL; ALTER TABLE t ALTER v SET NOT NULL; UPDATE t SET id = 2
            true  | ALTER TABLE t RENAME v TO w; UPDATE t SET w = 1
            true  | ALTER TABLE t RENAME TO u; TRUNCATE u
            true  | ALTER TABLE t SET SCHEMA other
            true  | ALTER TYPE mood ADD VALUE 'calm' BEFORE 'glad'; UPDATE t SET m = 'calm'
            """)
    void aHarmlessChangeWhileDownIsAtMostDrift(boolean drifts, String change) {
        try (Capture capture = new Capture(database, "t").follow()) {
            Contents contents = capture.snapshotThen(() -> change(capture, change, true));
            Verdict verdict = capture.session.verify().block();
            assertThat(verdict.failures()).isEmpty();
            assertThat(verdict.drifts()).hasSize(drifts ? 1 : 0);
            String table = database.value("SELECT " + capture.mirror.table().id() + "::regclass");
            contents.assertEqualTo(
                    database, "SELECT a, b, c, d, e, f, tableoid FROM " + table + " AS renamed(a, b, c, d, e, f)");
        }
    }

    @Test
    void driftEndsWhenTheRecordIsRefreshed() {
        try (Capture capture = new Capture(database, "t").follow()) {
            database.execute("ALTER SCHEMA public RENAME TO moved");
            UpstreamTable today = capture.session
                    .verify()
                    .block()
                    .drifts()
                    .get(capture.mirror.id())
                    .today();
            database.execute("CREATE SCHEMA public");
            capture.session
                    .follow(List.of(new Mirror(capture.mirror.id(), 0, today)))
                    .block();
            Verdict verdict = capture.session.verify().block();
            assertThat(today.schema()).isEqualTo("moved");
            assertThat(verdict.drifts()).isEmpty();
            assertThat(verdict.followed()).containsExactly(capture.mirror.id());
        }
    }

    @Test
    void aLabelThatWasAddedLaterIsWatchedToo() {
        try (Capture capture = new Capture(database, "t").follow()) {
            database.execute("ALTER TYPE mood ADD VALUE 'calm'");
            assertThat(capture.failure()).isNull();
            database.execute("ALTER TYPE mood RENAME VALUE 'calm' TO 'still'");
            assertThat(capture.failure()).hasMessageContaining("a label");
        }
    }

    @Test
    void changedPublishOptionsAreAGap() {
        try (Capture capture = new Capture(database, "t").follow()) {
            assertThat(capture.failure()).isNull();
            database.execute("ALTER PUBLICATION " + capture.name + " SET (publish = 'insert')");
            assertThatThrownBy(capture::failure).isInstanceOf(StreamGap.class).hasMessageContaining("was altered");
        }
    }

    @Test
    void aPublishedTableCannotBecomeUnlogged() {
        try (Capture capture = new Capture(database, "t").follow()) {
            assertThatThrownBy(() -> database.execute("ALTER TABLE t SET UNLOGGED"))
                    .hasMessageContaining("publication");
            assertThat(capture.failure()).isNull();
        }
    }

    @Test
    void aCommitThatIsStreamedBeforeItShowsIsWaitedFor() {
        try (TestPostgres server =
                TestPostgres.start(Map.of("synchronous_standby_names", "absent", "synchronous_commit", "local"))) {
            TestDatabase upstream = server.newDatabase();
            upstream.execute(TABLES);
            try (Capture capture = new Capture(upstream, "t").follow()) {
                CompletableFuture<Void> commit = CompletableFuture.runAsync(
                        () -> upstream.execute(
                                "SET synchronous_commit = on; BEGIN; ALTER TABLE t DROP v, ADD v int; UPDATE t SET v = 1; COMMIT"));
                String waiting = " FROM pg_stat_activity WHERE wait_event = 'SyncRep'";
                await().until(() -> !upstream.rows("SELECT" + waiting).isEmpty());
                capture.catchUp();
                CompletableFuture<Verdict> verdict = capture.session.verify().toFuture();
                await().until(() -> verdict.isDone()
                        || !upstream.rows(
                                        "SELECT FROM pg_stat_activity WHERE query LIKE '%sync_state%' AND pid <> pg_backend_pid()")
                                .isEmpty());
                upstream.rows("SELECT pg_cancel_backend(pid)" + waiting);
                commit.join();
                assertThat(verdict.join().failures()).containsKey(capture.mirror.id());
            }
        }
    }

    private static void change(Capture capture, String change, boolean down) {
        Runnable run = () -> database.execute(change.replace("OURS", capture.name));
        if (down) {
            capture.restartAfter(run);
        } else {
            run.run();
        }
        capture.catchUp();
    }
}
