package dev.freshet.ingest.mysql.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.ingest.mysql.MysqlAccount;
import dev.freshet.ingest.mysql.MysqlConnector;
import dev.freshet.model.upstream.UpstreamColumn;
import dev.freshet.model.upstream.UpstreamTable;
import dev.freshet.service.api.IngestApi.Description;
import dev.freshet.service.api.IngestApi.Relocated;
import dev.freshet.testkit.mysql.MysqlDatabase;
import dev.freshet.testkit.mysql.TestMysql;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MysqlTablesTest {
    private final boolean mariadb = TestMysql.shared().isMariadb();
    private final MysqlDatabase database = TestMysql.shared().newDatabase();

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            a int, b int, PRIMARY KEY (b, a)                              | b a
            a int NOT NULL UNIQUE, b int PRIMARY KEY                      | b
            a int UNIQUE, b int NOT NULL UNIQUE                           | b
            a text NOT NULL, PRIMARY KEY (a(3))                           | a
            a int, b int AS (a + 1) VIRTUAL, UNIQUE (b), UNIQUE (a)       | ''
            a int NOT NULL, KEY (a)                                       | ''
            """)
    void theKeyIsTheFirstThatIdentifiesEveryRow(String definition, String key) {
        database.execute("CREATE TABLE t (" + definition + ")");

        UpstreamTable table = MysqlAccount.of(database).describe("t").tables().get(0);

        assertThat(String.join(
                        " ",
                        table.key().stream()
                                .map(index -> table.columns().get(index).name())
                                .toList()))
                .isEqualTo(key);
    }

    @Test
    void aMirrorsKeyStaysGoodBesideABetterOne() {
        database.execute("CREATE TABLE t (a int NOT NULL, b int NOT NULL, UNIQUE KEY z (a))");
        MysqlAccount account = MysqlAccount.of(database);
        UpstreamTable pinned = account.describe("t").tables().get(0);

        database.execute("ALTER TABLE t ADD UNIQUE KEY better (b)");

        assertThat(account.call(sql -> MysqlTables.hold(sql, pinned)).keyFor(pinned))
                .contains(new MysqlTable.Key("z", List.of("a")));
    }

    @Test
    void storedAndInvisibleColumnsAreReadAndOthersAreNamed() {
        database.execute("""
                CREATE TABLE t (id int PRIMARY KEY, kept int AS (id + 1) STORED, computed int AS (id + 2) VIRTUAL,
                  hidden int INVISIBLE, swedish char(3) CHARACTER SET swe7, raw enum(x'ff') CHARACTER SET binary)""");

        Description description = MysqlAccount.of(database).describe("t");

        assertThat(description.tables().get(0).columns())
                .extracting(UpstreamColumn::name)
                .containsExactly("id", "kept", "hidden");
        assertThat(description.notices())
                .satisfiesExactly(
                        notice -> assertThat(notice).contains("\"computed\"", "virtual"),
                        notice -> assertThat(notice).contains("\"swedish\"", "swe7"),
                        notice -> assertThat(notice).contains("\"raw\""));
    }

    @Test
    void cascadingForeignKeysAreNamed() {
        database.execute("""
                CREATE TABLE parent (id int PRIMARY KEY);
                CREATE TABLE child (a int, b int, c int, d int,
                  CONSTRAINT `goes ``too``` FOREIGN KEY (a) REFERENCES parent (id) ON DELETE CASCADE,
                  CONSTRAINT nulled FOREIGN KEY (b) REFERENCES parent (id) ON DELETE NO ACTION ON UPDATE SET NULL,
                  CONSTRAINT plain FOREIGN KEY (c) REFERENCES parent (id),
                  CONSTRAINT strict FOREIGN KEY (d) REFERENCES parent (id) ON DELETE RESTRICT)""");

        assertThat(MysqlAccount.of(database).describe().notices())
                .satisfiesExactly(
                        notice -> assertThat(notice).contains("\"goes `too`\"", ".child", "ON DELETE CASCADE"),
                        notice -> assertThat(notice).contains("\"nulled\"", "ON UPDATE SET NULL"));
    }

    @Test
    void aTableThatCannotBeFollowedIsLeftOutOrRefused() {
        List<String> flawed = new ArrayList<>(List.of("(id int) ENGINE = MyISAM"));
        if (mariadb) {
            flawed.addAll(List.of("(id int) WITH SYSTEM VERSIONING", "(body text UNIQUE)", "(body text COMPRESSED)"));
        }
        database.execute("CREATE TABLE sound (id int); CREATE VIEW seen AS SELECT 1 AS one");
        flawed.forEach(definition -> database.execute("CREATE TABLE t" + flawed.indexOf(definition) + definition));
        MysqlAccount account = MysqlAccount.of(database);

        Description all = account.describe();

        assertThat(all.tables()).extracting(UpstreamTable::name).containsExactly("sound");
        assertThat(all.notices()).hasSameSizeAs(flawed).allMatch(notice -> notice.startsWith("Left out"));
        assertThat(refusal(account, "seen").detail()).contains("is a view");
        FreshetException engine = refusal(account, "t0");
        assertThat(engine.code()).isEqualTo(ErrorCode.UPSTREAM_TABLE_UNUSABLE);
        obey(engine);
        assertThat(account.describe("t0").tables()).hasSize(1);
    }

    @Test
    void aNameIsFoundInAnyCaseUnlessThatIsAmbiguous() {
        database.execute("CREATE TABLE Album (a int); CREATE TABLE Twin (a int); CREATE TABLE TWIN (b int)");
        MysqlAccount account = MysqlAccount.of(database);

        assertThat(account.describe("album", "TWIN").tables())
                .extracting(table -> table.name() + " "
                        + table.columns().stream().map(UpstreamColumn::name).toList())
                .containsExactly("Album [a]", "TWIN [b]");
        assertThat(refusal(account, "twin").code()).isEqualTo(ErrorCode.AMBIGUOUS_NAME);
        assertThat(refusal(account, "absent").code()).isEqualTo(ErrorCode.UNKNOWN_NAME);
    }

    @Test
    void eachHintGivesThePrivilegeThatIsMissing() {
        database.execute("CREATE TABLE t (id int PRIMARY KEY, secret int)");
        MysqlAccount account = MysqlAccount.withoutPrivileges(database);

        FreshetException global = refusal(account, "t");
        assertThat(global.code()).isEqualTo(ErrorCode.UPSTREAM_PRIVILEGE);
        obey(global);
        assertThat(refusal(account, "t").detail()).contains("has no database");
        account.grant("SELECT (id) ON t");
        FreshetException ofColumns = refusal(account, "t");
        assertThat(ofColumns.detail()).contains("lacks SELECT");
        obey(ofColumns);
        if (!mariadb) {
            FreshetException lock = refusal(account, "t");
            assertThat(lock.detail()).contains("lacks LOCK TABLES");
            obey(lock);
        }

        assertThat(account.describe("t").tables().get(0).columns()).hasSize(2);
    }

    @Test
    void privilegesCountThroughNestedRolesOnceTheyAreActive() {
        MysqlAccount account = MysqlAccount.withoutPrivileges(database);
        database.execute("""
                CREATE TABLE t (id int); CREATE ROLE inner_DB, outer_DB;
                GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO inner_DB; GRANT SELECT, LOCK TABLES ON DB.* TO outer_DB;
                GRANT inner_DB TO outer_DB; GRANT outer_DB TO reader_DB; FLUSH PRIVILEGES
                """.replace("DB", database.name()));
        assertThat(refusal(account, "t").hint()).contains("SET DEFAULT ROLE");

        database.execute("SET DEFAULT ROLE outer_" + database.name() + (mariadb ? " FOR " : " TO ") + account.name());

        assertThat(account.describe().tables()).hasSize(1);
    }

    @Test
    void aLockedTableIsDescribedWithoutWaiting() throws SQLException {
        database.execute("CREATE TABLE t (id int, body json)");
        try (Connection holder = database.connect();
                Statement statement = holder.createStatement()) {
            statement.execute("LOCK TABLES t WRITE");

            assertThat(MysqlAccount.of(database).describe("t").tables().get(0).columns())
                    .extracting(column -> column.type().toString())
                    .containsExactly("integer", "jsonb");
        }
    }

    @Test
    void tablesAreRelocatedByName() {
        database.execute("CREATE TABLE a (id int); CREATE TABLE b (id int); CREATE TABLE c (id int)");
        MysqlAccount account = MysqlAccount.of(database);
        List<UpstreamTable> known = account.describe().tables();
        database.execute("ALTER TABLE a ADD more text; DROP TABLE b; ALTER TABLE c ENGINE = MyISAM");

        List<Relocated> today =
                new MysqlConnector().relocate(account.endpoint(), known).block();

        assertThat(today.get(0).table().isSameTableAs(known.get(0))).isTrue();
        assertThat(today.get(0).table().columns()).hasSize(2);
        assertThat(today.get(1).problem()).contains(".b was dropped");
        assertThat(today.get(2).problem()).contains("MyISAM");
    }

    @Test
    void eachHintMendsTheSettingThatIsWrong() {
        Map<String, String> settings = Map.of(
                "binlog_format",
                "MIXED",
                "binlog_row_image",
                "MINIMAL",
                "binlog_ignore_db",
                "test_2",
                mariadb ? "log_bin_compress" : "binlog_row_value_options",
                mariadb ? "ON" : "PARTIAL_JSON");
        try (TestMysql server = TestMysql.start(settings)) {
            MysqlAccount account = MysqlAccount.of(server.newDatabase());
            for (String setting : List.of(
                    "binlog_format", "binlog_row_image", mariadb ? "log_bin_compress" : "binlog_row_value_options")) {
                FreshetException wrong = refusal(account);
                assertThat(wrong.detail()).contains(setting, settings.get(setting));
                account.database().execute(command(wrong));
            }
            assertThat(account.describe().tables()).isEmpty();

            MysqlDatabase ignored = server.newDatabase();
            ignored.execute("CREATE TABLE t (id int)");
            assertThat(refusal(MysqlAccount.of(ignored)).detail()).contains("test_2 out of its binlog");
        }
    }

    @Test
    @Tag("long")
    void aServerWithoutABinlogIsRefused() {
        try (TestMysql server = TestMysql.start(Map.of("log_bin", "", "skip_log_bin", "1"))) {
            assertThat(refusal(MysqlAccount.of(server.newDatabase())).hint()).contains("log_bin = binlog");
        }
    }

    private void obey(FreshetException refusal) {
        database.execute(command(refusal));
    }

    private static String command(FreshetException refusal) {
        return refusal.hint()
                .substring("Run upstream: ".length(), refusal.hint().indexOf(';'));
    }

    private static FreshetException refusal(MysqlAccount account, String... tables) {
        return catchThrowableOfType(FreshetException.class, () -> account.describe(tables));
    }
}
