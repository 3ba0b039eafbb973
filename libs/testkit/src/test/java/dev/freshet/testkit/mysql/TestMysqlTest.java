package dev.freshet.testkit.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.testkit.UncheckedSqlException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TestMysqlTest {
    @Test
    void aPrivateServerKeepsItsSettingsAndRowsThroughAKill() {
        try (TestMysql server = TestMysql.start(Map.of("binlog_row_image", "MINIMAL"))) {
            MysqlDatabase database = server.newDatabase();
            database.execute("CREATE TABLE t (id int); INSERT INTO t VALUES (7)");

            server.kill();
            assertThatThrownBy(database::connect).isInstanceOf(UncheckedSqlException.class);
            server.restart();

            assertThat(database.value("SELECT concat(id, ' ', @@binlog_row_image) FROM t"))
                    .isEqualTo("7 MINIMAL");
        }
    }
}
