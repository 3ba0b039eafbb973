package dev.freshet.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.model.catalog.Mirror;
import dev.freshet.testkit.mysql.TestMysql;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The server is the test's own, since it is restarted and its binlog is cut. */
class MysqlBinlogLossTest {
    private static final String TABLE = "(id int AUTO_INCREMENT PRIMARY KEY); INSERT INTO t VALUES ()";
    private static final String INSERT = "INSERT INTO t VALUES ();";
    private static final String ALL = "SELECT * FROM t";

    private static TestMysql server;
    private static RunningIngest ingest;

    private final MysqlSource mysql = new MysqlSource(ingest, server);
    private final Mirror mirror = mysql.create("t", TABLE);

    @BeforeAll
    static void start() {
        server = TestMysql.start(Map.of("innodb_flush_log_at_trx_commit", "1"));
        ingest = new RunningIngest();
    }

    @AfterEach
    void dropSource() {
        mysql.close();
    }

    @AfterAll
    static void stop() {
        if (server != null) {
            ingest.close();
            server.close();
        }
    }

    @Test
    void goesOnAfterACrashAndThroughFilesOfAnotherChecksum() {
        mysql.database.execute(INSERT + "SET GLOBAL binlog_checksum = NONE;" + INSERT);
        mysql.assertEqual(mirror, ALL);

        server.kill();
        server.restart();

        mysql.assertEqual(mysql.follow("t"), ALL);
        mysql.database.execute(INSERT + "FLUSH BINARY LOGS");
        mysql.assertEqual(mysql.follow("t"), ALL);
        mysql.assertEqual(mirror, ALL);
    }

    @Test
    void aPurgedBinlogLeadsToAResync() {
        whileAway(() -> {
            mysql.database.execute(INSERT + "FLUSH BINARY LOGS;" + INSERT);
            // The server keeps a file until it has noticed that its reader has gone.
            RunningIngest.eventually().until(() -> {
                List<List<String>> files = mysql.database.rows("SHOW BINARY LOGS");
                mysql.database.execute(INSERT + "PURGE BINARY LOGS TO '"
                        + files.get(files.size() - 1).get(0) + "'");
                return files.size() == 1;
            });
        });

        assertThat(ingest.awaitStale(mirror)).contains("purged");
        assertResyncs();
    }

    @Test
    void soDoesOneThatWasResetAndHasGrownPastItsOldEnd() {
        String reset = server.isMariadb() ? "RESET MASTER" : "RESET BINARY LOGS AND GTIDS";
        whileAway(() -> RunningIngest.eventually()
                .ignoreExceptions()
                .untilAsserted(() -> mysql.database.execute(INSERT + reset)));
        assertThat(ingest.awaitStale(mirror)).contains("it was reset");
        Mirror second = assertResyncs();

        // A file is known by the second in which it was made.
        whileAway(() -> RunningIngest.eventually()
                .ignoreExceptions()
                .untilAsserted(() -> mysql.database.execute("DO sleep(1);" + reset + ";" + INSERT.repeat(50))));
        assertThat(ingest.awaitStale(second)).contains("it was reset");
    }

    private void whileAway(Runnable work) {
        ingest.stop();
        try {
            work.run();
        } finally {
            ingest.start();
        }
    }

    private Mirror assertResyncs() {
        Mirror successor = ingest.succeed(mirror);
        ingest.awaitSnapshot(successor);
        mysql.database.execute(INSERT);
        mysql.assertEqual(successor, ALL);
        return successor;
    }
}
