package dev.freshet.ingest.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.freshet.columns.vector.Batch;
import dev.freshet.ingest.Contents;
import dev.freshet.ingest.upstream.Changes;
import dev.freshet.ingest.upstream.OperationBuffer;
import dev.freshet.ingest.upstream.UpstreamSnapshot;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.reactivestreams.Subscription;
import reactor.core.publisher.BaseSubscriber;

/** The snapshot and the stream, against the table that they copy. */
class CaptureTest {
    private static final String BIG = "(SELECT string_agg(md5(g::text), '') FROM generate_series(1, 3000) g)";
    private static TestDatabase database;

    @BeforeAll
    static void createDatabase() {
        database = TestPostgres.shared().newDatabase();
        for (String setting : List.of(
                "DateStyle = 'SQL, DMY'",
                "IntervalStyle = sql_standard",
                "TimeZone = 'Asia/Kathmandu'",
                "bytea_output = escape",
                "extra_float_digits = -3",
                "client_encoding = LATIN1")) {
            database.execute("ALTER DATABASE " + database.name() + " SET " + setting);
        }
    }

    @BeforeEach
    void emptyDatabase() {
        database.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
    }

    static Stream<Arguments> scenarios() {
        return Stream.of(
                Arguments.of("escapes and NULL", """
                        CREATE TABLE t (id int PRIMARY KEY, "a""b" text, "größe?" text);
                        INSERT INTO t VALUES (1, NULL, ''), (2, '\\N', 'N'), (3, E'a\\tb\\nc\\rd\\be\\ff\\013', '\\'),
                                             (4, '\\.', NULL), (5, E'\\001\\\\\\\\t', '雪😀')""", """
                        INSERT INTO t SELECT id + 10, "a""b", "größe?" FROM t"""),
                Arguments.of("display settings", """
                        CREATE TABLE t (d date, at timestamptz, span interval, b bytea, f float8);
                        ALTER TABLE t REPLICA IDENTITY FULL;
                        INSERT INTO t VALUES ('2024-03-04', '2024-03-04 23:30+00', 'P1Y-3D', '\\x005c', 1.0000000000000002)""", """
                        INSERT INTO t SELECT * FROM t; UPDATE t SET d = d + 1"""),
                Arguments.of("extremes", """
                        CREATE TABLE t (i int8, n numeric, r float4, f float8, d date, at timestamptz, tz timetz,
                            span interval, j jsonb, a text[], b bytea, c char(3), bits varbit, range numrange);
                        ALTER TABLE t REPLICA IDENTITY FULL;
                        INSERT INTO t VALUES
                            (-9223372036854775808, '-Infinity', '1e-45', '-0', '4713-01-01 BC', '-infinity', '00:00+15:59',
                                '-178000000 years', 'null', '[-1:0]={NULL,"NULL"}', '', '', '', 'empty'),
                            (9223372036854775807, repeat('9', 131072)::numeric, 'NaN', '1.7976931348623157e308',
                                '5874897-12-31', '294276-12-31 23:59:59.999999+00', '24:00-15:59', '2147483647 hours',
                                '{"": [1e400]}', '{{"a,b"},{""}}', '\\xff00', ' a', '101', '(,1.00]'),
                            (0, 1e-16383, 'Infinity', '5e-324', 'infinity', '0001-01-01 BC', NULL, '-1 microsecond',
                                '"\\n"', '{}', '\\xff', NULL, NULL, NULL)""", """
                        INSERT INTO t TABLE t; UPDATE t SET i = i / 2; DELETE FROM t WHERE ctid = '(0,7)'"""),
                Arguments.of("key updates", """
                        CREATE TABLE t (v text, a int, b int, PRIMARY KEY (b, a));
                        INSERT INTO t SELECT g, g, g FROM generate_series(1, 5) g""", """
                        UPDATE t SET a = -a WHERE a < 4; UPDATE t SET v = NULL WHERE b > 2; DELETE FROM t WHERE b = 3"""),
                Arguments.of("an index as the identity", """
                        CREATE TABLE t (id int PRIMARY KEY, code text NOT NULL); CREATE UNIQUE INDEX by_code ON t (code);
                        ALTER TABLE t REPLICA IDENTITY USING INDEX by_code; INSERT INTO t VALUES (1, 'a'), (2, 'b')""", """
                        UPDATE t SET id = id + 10; UPDATE t SET code = 'c' WHERE id = 11; DELETE FROM t WHERE id = 12"""),
                Arguments.of("a deferrable key", """
                        CREATE TABLE t (id int PRIMARY KEY DEFERRABLE, v text); ALTER TABLE t REPLICA IDENTITY FULL;
                        INSERT INTO t VALUES (1, 'a'), (2, 'b')""", """
                        UPDATE t SET id = 3 - id"""),
                Arguments.of("unchanged TOAST values", """
                        CREATE TABLE t (id int PRIMARY KEY, n int, big text);
                        INSERT INTO t VALUES (1, 0, %1$s), (2, 0, %1$s)""".formatted(BIG), """
                        UPDATE t SET n = 1; UPDATE t SET id = 3 WHERE id = 2; UPDATE t SET big = big || '!' WHERE id = 1"""),
                Arguments.of("a key that is stored out of line", """
                        CREATE TABLE t (id text PRIMARY KEY, n int); ALTER TABLE t ALTER id SET STORAGE EXTERNAL;
                        INSERT INTO t SELECT g || left(%s, 2400), 0 FROM generate_series(1, 2) g""".formatted(BIG), """
                        UPDATE t SET n = 1; DELETE FROM t WHERE id < '2'"""),
                Arguments.of("whole rows that are older than a column", """
                        CREATE TABLE t (n int); ALTER TABLE t REPLICA IDENTITY FULL; INSERT INTO t VALUES (1), (2);
                        ALTER TABLE t ADD late int DEFAULT 7; INSERT INTO t VALUES (1, NULL)""", """
                        DELETE FROM t WHERE n = 1 AND late = 7; UPDATE t SET n = 3 WHERE n = 2"""),
                Arguments.of("savepoints and upserts", """
                        CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t VALUES (1, 0)""", """
                        BEGIN; INSERT INTO t VALUES (1, 1), (2, 2) ON CONFLICT (id) DO UPDATE SET n = 5;
                        SAVEPOINT s; DELETE FROM t; ROLLBACK TO s; INSERT INTO t VALUES (3, 3); COMMIT"""),
                Arguments.of("whole rows with duplicates", """
                        CREATE TABLE t (n int, big text); ALTER TABLE t REPLICA IDENTITY FULL;
                        INSERT INTO t VALUES (1, NULL), (1, NULL), (2, %s)""".formatted(BIG), """
                        DELETE FROM t WHERE ctid = '(0,1)'; UPDATE t SET n = n + 1"""),
                Arguments.of("truncation within a transaction", """
                        CREATE TABLE t (id int PRIMARY KEY); CREATE TABLE other (id int); INSERT INTO t VALUES (1)""", """
                        BEGIN; INSERT INTO t VALUES (2); TRUNCATE other, t; INSERT INTO t VALUES (1), (3); COMMIT"""),
                Arguments.of("partitions with their own column order", """
                        CREATE TABLE t (id int, zone int, v text, PRIMARY KEY (id, zone)) PARTITION BY LIST (zone);
                        CREATE TABLE one PARTITION OF t FOR VALUES IN (1); CREATE TABLE rest PARTITION OF t DEFAULT;
                        CREATE TABLE two (gone int, v text, zone int NOT NULL, id int NOT NULL); ALTER TABLE two DROP gone;
                        ALTER TABLE t ATTACH PARTITION two FOR VALUES IN (2);
                        INSERT INTO t VALUES (1, 1, 'a'), (2, 2, 'b'), (3, 3, 'c')""", """
                        UPDATE t SET zone = 2 WHERE id = 1; UPDATE two SET v = 'x' WHERE id = 2; TRUNCATE rest"""),
                Arguments.of("children with the same keys", """
                        CREATE TABLE t (id int PRIMARY KEY, v text); CREATE TABLE child (own int, PRIMARY KEY (id)) INHERITS (t);
                        INSERT INTO t VALUES (1, 'a'); INSERT INTO child VALUES (1, 'b', 7)""", """
                        UPDATE t SET v = v || '!'; DELETE FROM ONLY t"""),
                Arguments.of("no columns", """
                        CREATE TABLE t (); ALTER TABLE t REPLICA IDENTITY FULL; INSERT INTO t DEFAULT VALUES""", """
                        INSERT INTO t DEFAULT VALUES"""));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("scenarios")
    void snapshotAndStreamEqualUpstream(String scenario, String before, String after) {
        database.execute(before);
        try (Capture capture = new Capture(database, "t").follow()) {
            capture.snapshotThen(() -> database.execute(after)).assertEqualTo(database, "SELECT *, tableoid FROM t");
            assertThat(capture.failure()).isNull();
        }
    }

    @Test
    void aStoredGeneratedColumnIsMirroredOnlyWhereItIsStreamed() {
        database.execute("CREATE TABLE t (id int PRIMARY KEY, area int GENERATED ALWAYS AS (w * w) STORED, w int);"
                + " INSERT INTO t (id, w) VALUES (1, 2), (2, 3)");
        String streamed = TestPostgres.shared().majorVersion() >= 18 ? "id, area, w" : "id, w";
        try (Capture capture = new Capture(database, "t").follow()) {
            capture.snapshotThen(() -> database.execute("UPDATE t SET w = 5 WHERE id = 1"))
                    .assertEqualTo(database, "SELECT " + streamed + ", tableoid FROM t");
        }
    }

    @Test
    void followsRenamesAndIgnoresAddedColumns() {
        database.execute("CREATE TABLE t (id int PRIMARY KEY, a text, b text); INSERT INTO t VALUES (1, 'a', 'b')");
        try (Capture capture = new Capture(database, "t").follow()) {
            Contents contents = capture.snapshotThen(() -> database.execute("""
                    ALTER TABLE t RENAME a TO swap; ALTER TABLE t RENAME b TO a; ALTER TABLE t RENAME swap TO b;
                    INSERT INTO t VALUES (2, 'a2', 'b2');
                    ALTER TABLE t ADD extra int DEFAULT 5; ALTER TABLE t RENAME TO u; UPDATE u SET a = 'new';
                    ALTER TABLE u DROP extra, REPLICA IDENTITY FULL; DELETE FROM u WHERE id = 1"""));
            contents.assertEqualTo(database, "SELECT *, tableoid FROM u");
            assertThat(capture.failure()).isNull();

            database.execute("VACUUM FULL u");
            assertThat(capture.failure()).isNull();
            capture.snapshotThen(() -> {}).assertEqualTo(database, "SELECT *, tableoid FROM u");
        }
    }

    @Test
    void aTableThatLostItsKeySinceItWasDescribedIsNeverPublished() {
        database.execute("CREATE TABLE t (id int PRIMARY KEY)");
        try (Capture capture = new Capture(database, "t")) {
            database.execute("ALTER TABLE t DROP CONSTRAINT t_pkey");
            assertThat(capture.follow().failure()).hasMessageContaining("no primary key");
            assertThat(database.rows("TABLE pg_publication_rel")).isEmpty();
        }
    }

    @Test
    void aSnapshotRefusesATableThatWasRewrittenSinceItBegan() {
        database.execute("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1)");
        try (Capture capture = new Capture(database, "t").follow();
                UpstreamSnapshot snapshot = capture.session.newSnapshot()) {
            snapshot.begin(capture.mirror).block();
            database.execute("ALTER TABLE t ADD filler float8 DEFAULT random()");
            assertThatThrownBy(() -> snapshot.rows(capture.mirror).blockLast()).hasMessageContaining("was rewritten");
        }
    }

    @Test
    void aSnapshotSaysWhichTransactionItWaitsFor() throws SQLException {
        database.execute("CREATE TABLE t (id int PRIMARY KEY)");
        try (Capture capture = new Capture(database, "t").follow();
                Connection writer = database.connect();
                Statement statement = writer.createStatement();
                UpstreamSnapshot snapshot = capture.session.newSnapshot()) {
            statement.execute("BEGIN; INSERT INTO t VALUES (1)");
            String process = database.value(
                    "SELECT pid FROM pg_stat_activity WHERE backend_xid IS NOT NULL AND datname = current_database()");
            CompletableFuture<Long> begun = snapshot.begin(capture.mirror).toFuture();
            await().untilAsserted(() -> assertThat(capture.obstacles.values())
                    .anyMatch(obstacle -> obstacle.detail().contains("process " + process)));

            statement.execute("COMMIT");
            begun.join();
            assertThat(snapshot.rows(capture.mirror).blockLast().size()).isEqualTo(1);
            assertThat(capture.obstacles).isEmpty();
        }
    }

    @Test
    void aTransactionThatIsOpenWhileItsTableIsPublishedHidesNoLaterChange() throws SQLException {
        database.execute("CREATE TABLE t (id int PRIMARY KEY)");
        try (Capture capture = new Capture(database, "t");
                Connection writer = database.connect();
                Statement statement = writer.createStatement()) {
            statement.execute("BEGIN; INSERT INTO t VALUES (1)");
            capture.follow();
            statement.execute("INSERT INTO t VALUES (2); COMMIT");
            capture.snapshotThen(() -> database.execute("INSERT INTO t VALUES (3)"))
                    .assertEqualTo(database, "SELECT *, tableoid FROM t");
        }
    }

    @Test
    void theServerHearsHowFarItsLogHasBeenReceived() {
        database.execute("CREATE TABLE t (id int PRIMARY KEY)");
        try (Capture capture = new Capture(database, "t").follow()) {
            database.execute("INSERT INTO t VALUES (1)");
            String written =
                    database.rows("SELECT pg_current_wal_flush_lsn()").get(0).get(0);
            capture.catchUp();

            String heard = "SELECT FROM pg_stat_replication JOIN pg_replication_slots ON active_pid = pid"
                    + " WHERE slot_name = '" + capture.name + "' AND write_lsn >= '" + written + "'";
            await().until(() -> !database.rows(heard).isEmpty());
        }
    }

    @Test
    void aSlowReaderHoldsTheServerBackAndGetsALargeTransactionInPieces() {
        database.execute("CREATE TABLE t (id int PRIMARY KEY, v text)");
        try (Capture capture = new Capture(database, "t").follow()) {
            database.execute("INSERT INTO t SELECT g, repeat('x', 1000) FROM generate_series(1, 40000) g");
            List<Changes> pieces = new CopyOnWriteArrayList<>();
            BaseSubscriber<Changes> reader = capture.session
                    .changes()
                    .doOnNext(pieces::add)
                    .subscribeWith(new BaseSubscriber<Changes>() {
                        @Override
                        protected void hookOnSubscribe(Subscription subscription) {}
                    });

            // While the server is unable to write, it still hears from us.
            String stalled = "SELECT reply_time FROM pg_stat_replication JOIN pg_stat_activity USING (pid)"
                    + " WHERE wait_event = 'WalSenderWriteData' AND datname = current_database()";
            Set<List<String>> replies = new HashSet<>();
            await().until(() -> {
                replies.addAll(database.rows(stalled));
                return replies.size() > 2;
            });

            reader.requestUnbounded();
            await().until(() -> pieces.stream()
                            .flatMap(piece -> piece.operations().values().stream())
                            .mapToInt(Batch::size)
                            .sum()
                    == 40000);
            reader.dispose();
            assertThat(pieces).filteredOn(piece -> piece.boundary() == null).hasSizeGreaterThanOrEqualTo((int)
                    ((32 << 20) / OperationBuffer.PIECE_BYTES));
            await().until(() -> database.rows(
                            "SELECT FROM pg_replication_slots WHERE active AND slot_name = '" + capture.name + "'")
                    .isEmpty());
        }
    }
}
