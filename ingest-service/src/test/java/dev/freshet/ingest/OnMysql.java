package dev.freshet.ingest;

import dev.freshet.testkit.mysql.MysqlDatabase;
import dev.freshet.testkit.mysql.TestMysql;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;

/** One ingest service for a class's tests, and for each of them a source on the shared server. */
abstract class OnMysql {
    static RunningIngest ingest;

    final boolean mariadb = TestMysql.shared().isMariadb();
    final MysqlSource mysql = new MysqlSource(ingest, TestMysql.shared());
    final MysqlDatabase database = mysql.database;

    @BeforeAll
    static void startIngest() {
        ingest = new RunningIngest();
    }

    @AfterEach
    void dropSource() {
        mysql.close();
    }

    @AfterAll
    static void stopIngest() {
        ingest.close();
    }
}
