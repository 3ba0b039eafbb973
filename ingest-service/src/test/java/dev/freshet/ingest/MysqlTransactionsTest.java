package dev.freshet.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.ingest.upstream.OperationBuffer;
import dev.freshet.model.catalog.Mirror;
import java.util.List;
import org.junit.jupiter.api.Test;

class MysqlTransactionsTest extends OnMysql {
    private static final String KEYED = "(id int PRIMARY KEY, v text)";
    private static final String ALL = "SELECT * FROM t";

    @Test
    void followsKeysWhateverTheirCaseAndTablesWithNone() {
        Mirror keyed = mysql.create("t", "(name varchar(9) COLLATE utf8mb4_general_ci PRIMARY KEY, v int)");
        Mirror keyless = mysql.create("bag", "(a int, b text)");

        database.execute("""
                INSERT INTO t VALUES ('ann', 1), ('bob', 2), ('cy', 3); UPDATE t SET name = 'ANN' WHERE name = 'ann';
                REPLACE INTO t VALUES ('BOB', 4); INSERT INTO t VALUES ('Cy', 0) ON DUPLICATE KEY UPDATE v = 5;
                INSERT INTO t VALUES ('dee', 6); DELETE FROM t WHERE name = 'DEE';
                INSERT INTO bag VALUES (1, NULL), (1, NULL), (1, NULL), (2, 'x');
                DELETE FROM bag WHERE a = 1 LIMIT 1; UPDATE bag SET b = '' WHERE a = 1 LIMIT 1""");

        mysql.assertEqual(keyed, ALL);
        mysql.assertEqual(keyless, "SELECT * FROM bag");
    }

    @Test
    void truncatesArrive() {
        Mirror mirror = mysql.create("t", KEYED + "; INSERT INTO t VALUES (1, 'a'); CREATE TABLE u (t int)");

        database.execute("/* why */ truncate `t`; INSERT INTO t VALUES (1, 'b'); TRUNCATE TABLE u");

        mysql.assertEqual(mirror, ALL);
    }

    @Test
    void anXaTransactionShowsOnlyOnceItCommitsAlsoAcrossARestart() {
        Mirror mirror = mysql.create("t", KEYED);
        prepare("undone", "INSERT INTO t VALUES (1, 'undone')");
        prepare("late", "INSERT INTO t VALUES (2, 'late')");
        try {
            database.execute(
                    "XA START 'one'; INSERT INTO t VALUES (3, 'one phase'); XA END 'one'; XA COMMIT 'one' ONE PHASE");
            database.execute("FLUSH BINARY LOGS; INSERT INTO t VALUES (4, 'plain')");
            mysql.assertEqual(mirror, ALL);
            ingest.stop();
            ingest.start();
        } finally {
            database.execute("XA ROLLBACK 'undone'; XA COMMIT 'late'");
        }

        mysql.assertEqual(mirror, ALL);
        ingest.contents(mirror).assertHasRows(3);
    }

    /** A table that cannot roll back, or a temporary one, has the server log what was undone. */
    @Test
    void whatIsRolledBackNeverShows() {
        Mirror mirror = mysql.create("t", KEYED + "; CREATE TABLE plain (id int) ENGINE = MyISAM");

        database.execute("""
                BEGIN; INSERT INTO t VALUES (1, 'kept'); SAVEPOINT `a b`; INSERT INTO t VALUES (2, 'undone');
                INSERT INTO plain VALUES (1); SAVEPOINT c; INSERT INTO t VALUES (3, repeat('x', 60000));
                ROLLBACK TO `A B`; INSERT INTO t VALUES (2, 'kept'); COMMIT;
                BEGIN; SAVEPOINT early; INSERT INTO t VALUES (4, 'undone'); INSERT INTO plain VALUES (2);
                ROLLBACK TO early; INSERT INTO t VALUES (5, 'kept'); COMMIT;
                BEGIN; INSERT INTO t VALUES (6, 'undone'); CREATE TEMPORARY TABLE scratch (id int);
                INSERT INTO plain VALUES (3); ROLLBACK""");

        mysql.assertEqual(mirror, ALL);
    }

    @Test
    void aTransactionLargerThanItsBuffersStaysWhole() {
        Mirror mirror = mysql.create(
                "t", "(id int AUTO_INCREMENT PRIMARY KEY, v text); CREATE TABLE plain (id int) ENGINE = MyISAM");
        String doubling = "INSERT INTO t (v) SELECT v FROM t;";
        long before = ingest.awaitUpstream(mysql.source, RunningIngest.PATIENCE);

        database.execute("BEGIN; INSERT INTO t (v) VALUES (repeat('x', 50000));" + doubling.repeat(8)
                + "SAVEPOINT s; INSERT INTO plain VALUES (1);" + doubling
                + "ROLLBACK TO s; DELETE FROM t LIMIT 1; COMMIT");

        mysql.assertEqual(mirror, ALL);
        List<Boolean> endOnBoundaries = ingest.store
                .log()
                .read(mysql.source.id(), before, ingest.awaitUpstream(mysql.source, RunningIngest.PATIENCE))
                .filter(entry -> !entry.operations().isEmpty())
                .map(entry -> entry.boundary() != null)
                .collectList()
                .block();
        int fullPieces = (int) (256 * 50_000 / OperationBuffer.PIECE_BYTES);
        assertThat(endOnBoundaries)
                .hasSize(fullPieces + 1)
                .startsWith(false)
                .containsOnlyOnce(true)
                .endsWith(true);
    }

    @Test
    void readsCompressedEvents() {
        Mirror mirror = mysql.create("t", KEYED);
        String changes =
                "INSERT INTO t VALUES (1, repeat('a', 900)), (2, repeat('b', 900)); UPDATE t SET v = repeat('c', 900)"
                        + " WHERE id = 1; DELETE FROM t WHERE id = 2; ALTER TABLE t ADD w int COMMENT '"
                        + "x".repeat(500) + "' FIRST;"
                        + " INSERT INTO t VALUES (0, 3, 'd')";

        try {
            database.execute((mariadb ? "SET GLOBAL log_bin_compress" : "SET binlog_transaction_compression")
                    + " = ON; " + changes);
        } finally {
            database.execute(mariadb ? "SET GLOBAL log_bin_compress = OFF" : "DO 0");
        }

        mysql.assertEqual(mirror, "SELECT id, v FROM t");
    }

    @Test
    void aWriteThatIsLoggedWithoutItsRowsCostsAResync() {
        Mirror mirror = mysql.create("t", KEYED + "; INSERT INTO t VALUES (1, 'a')");

        database.execute("SET binlog_row_image = MINIMAL; UPDATE t SET v = 'b'");
        assertThat(ingest.awaitStale(mirror)).contains("binlog_row_image = FULL");

        Mirror second = ingest.succeed(mirror);
        mysql.assertEqual(second, ALL);
        database.execute("SET binlog_format = STATEMENT; UPDATE t SET v = 'c'");
        assertThat(ingest.awaitStale(second)).contains("binlog_format = ROW");
    }

    @Test
    void anUpdateOfOtherColumnsIsNotLogged() {
        Mirror mirror = mysql.create("t", KEYED + "; INSERT INTO t VALUES (1, 'a')");

        database.execute("ALTER TABLE t ADD other int; UPDATE t SET other = 1; UPDATE t SET v = 'b'");

        mysql.assertEqual(mirror, "SELECT id, v FROM t");
        assertThat(ingest.operationsStored(mysql.source)).isEqualTo(1);
    }

    private void prepare(String id, String work) {
        database.execute(("XA START ?; " + work + "; XA END ?; XA PREPARE ?").replace("?", "'" + id + "'"));
    }
}
