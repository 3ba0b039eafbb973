package dev.freshet.ingest.postgres;

import static dev.freshet.ingest.TestUpstreams.inEncoding;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.freshet.columns.vector.Batch;
import dev.freshet.ingest.Contents;
import dev.freshet.ingest.upstream.UpstreamSnapshot;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.util.Iterator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Copies of large tables, and of text in other encodings. */
class SnapshotTest {
    /** Five ranges and a bit, with a row in each block. */
    private static final String LARGE = """
            CREATE TABLE t (id int PRIMARY KEY, v text) WITH (fillfactor = 10);
            INSERT INTO t SELECT g, repeat('x', 1800) FROM generate_series(1, 10500) g""";

    private static final String READERS = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
            + " AND application_name LIKE 'freshet snapshot%' AND backend_type = 'client backend'";

    @Test
    void fourConnectionsReadALargeTableAsOfOneMoment() {
        try (TestDatabase database = TestPostgres.shared().newDatabase()) {
            database.execute(LARGE + "; CREATE TABLE before AS SELECT *, tableoid AS member FROM t");
            try (Capture capture = new Capture(database, "t").follow();
                    UpstreamSnapshot snapshot = capture.session.newSnapshot()) {
                snapshot.begin(capture.mirror).block();
                database.execute("UPDATE t SET id = -id WHERE id % 100 = 0; DELETE FROM t WHERE id % 7 = 0");

                Iterator<Batch> rows =
                        snapshot.rows(capture.mirror).toIterable(1).iterator();
                await().until(() -> database.value(READERS).equals("4"));
                Contents contents = new Contents(capture.mirror);
                rows.forEachRemaining(contents::load);

                contents.assertEqualTo(database, "TABLE before");
                await().until(() -> database.value(READERS).equals("1"));
            }
        }
    }

    @Test
    void oneConnectionDoesIfTheServerAdmitsNoMore() {
        try (TestDatabase database = TestPostgres.shared().newDatabase()) {
            database.execute(LARGE);
            try (Capture capture = new Capture(database, "t").follow();
                    UpstreamSnapshot snapshot = capture.session.newSnapshot();
                    TestDatabase other = TestPostgres.shared().newDatabase()) {
                snapshot.begin(capture.mirror).block();
                other.execute("ALTER DATABASE " + database.name() + " ALLOW_CONNECTIONS false");
                Contents contents = new Contents(capture.mirror);
                snapshot.rows(capture.mirror).toIterable().forEach(contents::load);
                other.execute("ALTER DATABASE " + database.name() + " ALLOW_CONNECTIONS true");

                contents.assertEqualTo(database, "SELECT *, tableoid FROM t");
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"LATIN1, größe ÿ", "WIN1251, размер", "EUC_JP, 大きさ", "SQL_ASCII, größe 😀"})
    void readsNamesAndValuesInAnyEncoding(String encoding, String word) {
        TestDatabase database = inEncoding(encoding);
        String table = word + " \"'?;{d}\\.";
        String quoted = '"' + table.replace("\"", "\"\"") + '"';
        String insert = "INSERT INTO " + quoted + " SELECT count(*) || '" + word + "' FROM " + quoted;
        database.execute("CREATE TABLE " + quoted + " (" + quoted + " text PRIMARY KEY);" + insert);
        try (Capture capture = new Capture(database, table).follow()) {
            capture.snapshotThen(() -> database.execute(insert))
                    .assertEqualTo(database, "SELECT *, tableoid FROM " + quoted);
            assertThat(capture.mirror.table().columns().get(0).name()).isEqualTo(table);
        }
    }

    @ParameterizedTest
    @CsvSource({"SQL_ASCII, e9", "WIN1252, 81"})
    void namesTheTableAndTheBytesThatAreNoText(String encoding, String bytes) {
        TestDatabase database = inEncoding(encoding);
        database.execute("CREATE TABLE t (v text PRIMARY KEY); INSERT INTO t VALUES (convert_from('\\x" + bytes + "', '"
                + encoding + "'))");
        try (Capture capture = new Capture(database, "t").follow()) {
            assertThatThrownBy(() -> capture.snapshotThen(() -> {}))
                    .hasMessageContainingAll("public.t", "UTF-8", "0x" + bytes);
        }
    }
}
