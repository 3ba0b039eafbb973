package dev.freshet.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TestPostgresTest {
    private final TestDatabase database = TestPostgres.shared().newDatabase();

    @Test
    void valuesArePostgresTextWhateverTheDatabaseSettings() {
        database.execute(
                "ALTER DATABASE %1$s SET bytea_output = escape; ALTER DATABASE %1$s SET IntervalStyle = iso_8601"
                        .formatted(database.name()));

        assertThat(database.rows("SELECT true, NULL, 'a'::bytea, interval '1 day', 0.1::float8,"
                        + " timestamptz '2020-01-01 02:00+02', '{\"a\":1}'::jsonb ? 'a'"))
                .containsExactly(Arrays.asList("t", null, "\\x61", "1 day", "0.1", "2020-01-01 00:00:00+00", "t"));
    }

    @Test
    void textSortsByCodePointAndCaseFollowsUnicode() {
        assertThat(database.value("SELECT ('Z' < 'a') || upper('é')")).isEqualTo("trueÉ");
    }

    @Test
    void columnsHaveTheirModifiers() {
        assertThat(database.columns("SELECT 1 / 0, 1::numeric(5,2) AS a, '{}'::varchar(3)[] AS a"))
                .containsExactly(
                        new ResultColumn("?column?", "integer"),
                        new ResultColumn("a", "numeric(5,2)"),
                        new ResultColumn("a", "character varying(3)[]"));
    }

    @Test
    void eachStatementOfAScriptCommitsAlone() {
        assertThatThrownBy(() -> database.execute("""
                        CREATE TABLE t (a text);
                        DO $$ BEGIN INSERT INTO t VALUES ('x;y'); END $$;
                        BEGIN; INSERT INTO t VALUES ('undone'); SELECT 1 / 0; COMMIT;
                        """))
                .isInstanceOfSatisfying(
                        UncheckedSqlException.class,
                        e -> assertThat(e.sqlState()).isEqualTo("22012"));

        assertThat(database.value("SELECT a FROM t")).isEqualTo("x;y");
    }

    @Test
    void closingDropsTheDatabaseAndItsSlots() {
        TestDatabase other = TestPostgres.shared().newDatabase();
        other.rows("SELECT pg_create_logical_replication_slot('dropped', 'pgoutput')");

        other.close();

        assertThat(database.rows("SELECT 1 FROM pg_replication_slots WHERE slot_name = 'dropped'"))
                .isEmpty();
    }

    @Test
    void aPrivateServerHasItsOwnSettingsAndRestartsInPlace() {
        try (TestPostgres server = TestPostgres.start(Map.of("wal_level", "replica"))) {
            TestDatabase own = server.newDatabase();
            String url = own.url();
            server.stop();
            assertThatThrownBy(() -> own.rows("SELECT 1")).isInstanceOf(UncheckedSqlException.class);

            server.restart();

            assertThat(own.url()).isEqualTo(url);
            assertThat(own.value("SHOW wal_level")).isEqualTo("replica");
        }
    }
}
