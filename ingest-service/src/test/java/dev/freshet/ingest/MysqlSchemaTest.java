package dev.freshet.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.upstream.UpstreamColumn;
import dev.freshet.model.upstream.UpstreamTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MysqlSchemaTest extends OnMysql {
    private static final String TABLE = "(id int PRIMARY KEY, a int, b text); INSERT INTO t VALUES (1, 2, 'x')";

    @Test
    void findsItsColumnsAfterAnyMixOfAdditionsDropsMovesAndRenames() {
        Mirror mirror = mysql.create("t", "(id int PRIMARY KEY, a int, b int)");
        Random random = new Random(8);
        List<String> followed = new ArrayList<>(List.of("id", "a", "b"));
        List<String> others = new ArrayList<>();

        for (int step = 0; step < 40; step++) {
            database.execute("ALTER TABLE t " + randomClauses(random, "n" + step, followed, others)
                    + "; INSERT INTO t (" + String.join(", ", followed) + ") VALUES (" + step + ", " + (step + 100)
                    + ", " + (step + 200) + ")");
            if (step == 20) {
                ingest.stop();
            }
        }
        ingest.start();

        mysql.assertEqual(mirror, "SELECT " + String.join(", ", followed) + " FROM t");
    }

    @Test
    void goesOnThroughStatementsThatChangeNoFollowedValue() {
        Mirror mirror = mysql.create("t", TABLE);
        List<String> statements = new ArrayList<>(List.of(
                "ALTER TABLE t ADD (c int, `drop, a` text), ADD INDEX i (a), ALTER a SET DEFAULT 3",
                "ALTER TABLE t ADD `first` enum('a, b', 'after') COMMENT 'DROP a\\', FIRST' /* , DROP b */ AFTER id",
                "ALTER TABLE t /*!50100 ADD d int FIRST */ /*!99999 , DROP a */, ALGORITHM = COPY",
                "SET sql_mode = 'ANSI_QUOTES'; ALTER TABLE \"t\" ADD \"e\\\" int FIRST",
                "ALTER TABLE t ADD virt int AS (a + 1) VIRTUAL AFTER id, ADD hidden int INVISIBLE FIRST",
                "ALTER TABLE t RENAME INDEX i TO j, ENGINE = InnoDB COMMENT 'x'; DROP INDEX j ON t; OPTIMIZE TABLE t",
                "ALTER TABLE t PARTITION BY RANGE (id) (PARTITION p VALUES LESS THAN MAXVALUE)",
                "ALTER TABLE t REORGANIZE PARTITION p INTO (PARTITION p VALUES LESS THAN (3), PARTITION q VALUES LESS THAN MAXVALUE)",
                "CREATE TABLE u LIKE t; CREATE TABLE copy AS SELECT id FROM t; ALTER TABLE u DROP b; DROP TABLE u, copy",
                "CREATE TEMPORARY TABLE t (x int); ALTER TABLE t ADD y int; TRUNCATE t; ALTER TABLE t RENAME gone"));
        statements.add(
                mariadb
                        ? "SET binlog_alter_two_phase = ON; ALTER TABLE t ADD IF NOT EXISTS a int, DROP IF EXISTS z, ADD f int FIRST, FORCE"
                        : "ALTER TABLE t ADD INDEX computed ((a + 1))");

        for (int index = 0; index < statements.size(); index++) {
            database.execute(statements.get(index));
            database.execute("INSERT INTO t (id, a, b) VALUES (" + (index + 2) + ", 5, 'y'); UPDATE t SET a = a + 1");
            mysql.assertEqual(mirror, "SELECT id, a, b FROM t");
        }
    }

    @Test
    void renamedTablesAndColumnsKeepTheirIds() {
        Mirror mirror = mysql.create("t", TABLE);

        database.execute("""
                RENAME TABLE t TO u; ALTER TABLE u RENAME COLUMN a TO b, RENAME COLUMN b TO c, ADD a int, RENAME TO v;
                CREATE TABLE t (id int); INSERT INTO t VALUES (9); INSERT INTO v VALUES (2, 3, 'y', 4)""");

        mysql.assertEqual(mirror, "SELECT id, b, c FROM v");
        assertThat(ingest.frontier(mirror).driftedAt()).isPositive();
        UpstreamTable today = ingest.relocate(mirror).table();
        assertThat(today.isSameTableAs(mirror.table())).isTrue();
        assertThat(today.name()).isEqualTo("v");
        assertThat(today.columns()).extracting(UpstreamColumn::id).containsExactly("id", "a", "b", "a ");
        assertThat(mysql.follow("v").table()).isEqualTo(today);
        assertThat(mysql.follow("t").table().isSameTableAs(today)).isFalse();
    }

    @Test
    void aResyncFindsWhatItsCauseRenamed() {
        Mirror mirror = mysql.create("t", TABLE);

        database.execute("ALTER TABLE t CHANGE a wide bigint, RENAME u");

        assertThat(ingest.awaitStale(mirror)).contains("column \"a\" was defined anew");
        Mirror successor = ingest.succeed(mirror);
        assertThat(successor.table().find("a").orElseThrow().name()).isEqualTo("wide");
        mysql.assertEqual(successor, "SELECT * FROM u");
    }

    @Test
    void aUniqueKeyThatIsDroppedNoLongerIdentifiesRows() {
        Mirror mirror = mysql.create("t", "(id int NOT NULL, a int, UNIQUE KEY first (id), UNIQUE KEY other (a))");
        database.execute("ALTER TABLE t RENAME KEY first TO other, RENAME KEY other TO first; DROP INDEX first ON t");
        mysql.assertEqual(mirror, "SELECT * FROM t");

        for (String drop : List.of(
                "ALTER TABLE t DROP KEY other",
                "ALTER TABLE t DROP CONSTRAINT OTHER",
                mariadb ? "CREATE OR REPLACE INDEX other ON t (id)" : "DROP INDEX other ON t")) {
            database.execute(drop + "; INSERT INTO t VALUES (1, 1), (1, 2)");
            assertThat(ingest.awaitStale(mirror)).containsIgnoringCase("key \"other\" was dropped");
            mirror = ingest.succeed(mirror);
            mysql.assertEqual(mirror, "SELECT * FROM t");

            database.execute("DROP TABLE t; CREATE TABLE t (id int NOT NULL, a int, UNIQUE KEY other (id))");
            mirror = ingest.succeed(mirror);
            ingest.awaitSnapshot(mirror);
        }
    }

    @Test
    void readsAGeneratedKeyThatTheServerHides() {
        assumeFalse(mariadb, "only MySQL generates keys");
        database.execute("SET GLOBAL show_gipk_in_create_table_and_information_schema = OFF;"
                + " SET sql_generate_invisible_primary_key = ON; CREATE TABLE t (a int)");
        try {
            Mirror mirror = mysql.follow("t");

            database.execute("INSERT INTO t VALUES (7)");

            mysql.assertEqual(mirror, "SELECT my_row_id, a FROM t");
        } finally {
            database.execute("SET GLOBAL show_gipk_in_create_table_and_information_schema = ON");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            ALTER TABLE t DROP a, ADD a int                        | column "a" was dropped
            ALTER TABLE t MODIFY a int NOT NULL                    | column "a" was defined anew
            ALTER TABLE t CONVERT TO CHARACTER SET latin1          | "CONVERT TO CHARACTER ..."
            ALTER TABLE t DROP PRIMARY KEY                         | primary key was dropped
            DROP INDEX `PRIMARY` ON t                              | primary key was dropped
            SET sql_log_bin = 0; DROP TABLE t; SET sql_log_bin = 1; CREATE TABLE t (id int)         | made anew
            SET binlog_format = STATEMENT; CREATE TEMPORARY TABLE t (x int); TRUNCATE t; DROP TABLE t; SET binlog_format = ROW | temporary table
            ALTER TABLE t COMMENT 'x' ENGINE MyISAM                | engine is now MyISAM
            DROP TABLE IF EXISTS u, t                              | it was dropped
            CREATE TABLE u LIKE t; RENAME TABLE t TO old, u TO t   | another table took its place
            ALTER TABLE t PARTITION BY KEY () PARTITIONS 2; ALTER TABLE t TRUNCATE PARTITION p0, p1 | TRUNCATE PARTITION
            SET sql_log_bin = 0; ALTER TABLE t ADD c int FIRST; SET sql_log_bin = 1; DELETE FROM t  | 4 columns
            SET sql_log_bin = 0; ALTER TABLE t MODIFY a text; SET sql_log_bin = 1; DELETE FROM t    | another type
            """)
    void aChangeThatTheRowsDoNotShowFailsThatTableAlone(String statements, String reason) {
        Mirror mirror = mysql.create("t", TABLE);
        Mirror other = mysql.create("other", "(id int)");

        database.execute(statements + "; INSERT INTO other VALUES (1)");

        assertThat(ingest.awaitStale(mirror)).contains(database.name() + ".t", reason);
        mysql.assertEqual(other, "SELECT * FROM other");
    }

    /** One of each kind at most, in any order, and each on a column of its own. */
    private static String randomClauses(Random random, String fresh, List<String> followed, List<String> others) {
        List<String> clauses = new ArrayList<>();
        if (random.nextInt(3) == 0) {
            int index = random.nextInt(followed.size());
            clauses.add("RENAME COLUMN " + followed.set(index, fresh + "r") + " TO " + fresh + "r");
        }
        Collections.shuffle(others, random);
        if (others.size() > 3) {
            clauses.add("DROP COLUMN " + others.remove(0).toUpperCase(Locale.ROOT));
        }
        if (others.size() > 1) {
            clauses.add("MODIFY " + others.get(0) + " int" + randomPlace(random, followed));
            clauses.add("CHANGE " + others.set(1, fresh + "c") + " " + fresh + "c int" + randomPlace(random, followed));
        }
        clauses.add("ADD " + fresh + " int DEFAULT 0" + randomPlace(random, followed));
        others.add(fresh);
        Collections.shuffle(clauses, random);
        return String.join(", ", clauses);
    }

    private static String randomPlace(Random random, List<String> anchors) {
        int choice = random.nextInt(anchors.size() + 2);
        return choice < anchors.size() ? " AFTER " + anchors.get(choice) : choice == anchors.size() ? " FIRST" : "";
    }
}
