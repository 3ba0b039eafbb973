package dev.freshet.sql.render;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.model.command.Command;
import dev.freshet.model.command.IfTaken;
import dev.freshet.sql.parse.Statements;
import dev.freshet.sql.syntax.Statement;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandTextTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE SCHEMA IF NOT EXISTS \"Sales\"",
                "CREATE SCHEMA if",
                "CREATE SECRET key AS 'it''s \\'",
                "CREATE SOURCE shop FROM POSTGRES 'postgresql://db:5432/shop?user=a@b'",
                "CREATE SOURCE IF NOT EXISTS source FROM POSTGRES 'u' WITH (password = SECRET secret) FOR ALL TABLES INTO s",
                "CREATE SOURCE s FROM POSTGRES 'u' FOR TABLES (a, x.b, x.c AS c, d AS y.e)",
                "CREATE SOURCE s FROM POSTGRES 'u' FOR TABLES (x.a, b AS \"user\", c AS public.c) INTO i",
                "ALTER SOURCE s PAUSE",
                "ALTER SOURCE resync RESYNC",
                "ALTER SOURCE url SET URL 'postgresql://h/d'",
                "ALTER SOURCE s DROP TABLE a.b CASCADE",
                "CREATE OR REPLACE SECRET s FROM FILE 'f'",
                "CREATE SOURCE s FROM POSTGRES 'u' WITH (password = SECRET k, publication = 'p')",
                "ALTER SOURCE pause RESUME",
                "CREATE OR REPLACE ALIAS x.alias FOR history",
                "CREATE ALIAS a FOR ALL (b, x.c) WITH (missing_columns = 'skip_member')",
                "ALTER ALIAS a SET ANY (b, c) WITH (max_staleness = '90 seconds')",
                "ALTER ALIAS a SET ANY (b, c) WITH (max_staleness = '1 hour')",
                "ALTER ALIAS a SET HISTORY (b, c) LIVE (live) BOUNDARY ON day WITH (boundary = 'min')",
                "ALTER ALIAS a SET HISTORY (b) LIVE (c) BOUNDARY ON day AT '2026-01-01'",
                "ALTER ALIAS a ROLLBACK",
                "ALTER SUBSOURCE x.a RENAME TO b",
                "ALTER MATERIALIZED VIEW x.a RENAME TO public.b",
                "DROP ALIAS a CASCADE",
                "CREATE SUBSOURCE t WITH (on_error = 'skip', partitions = 4, partition_by = 'B') AS SELECT a FROM s.x.t WHERE a > 1"
                        + " TRANSFORM USING f (\"column\" = 'a', n = '-1.5') RETURNS (a integer, \"B\" text[])",
                "CREATE SUBSOURCE t AS SELECT a FROM s.x.t TRANSFORM USING f RETURNS (a integer)",
                "CREATE SUBSOURCE IF NOT EXISTS x.t AS SELECT * FROM s.public.\"order\"",
                "CREATE SUBSOURCE t AS SELECT a, time::time(3) without time zone AS \"B\", c::numeric(5,-2)[], d::bpchar,"
                        + " e::character(2), f::character varying(9), g::x.\"Mood\"[], h::bit varying(4), i::\"char\","
                        + " j::time(2) with time zone, k::interval day to second(3), l::interval(2) FROM s.x.t",
                "CREATE MATERIALIZED VIEW IF NOT EXISTS x.v (a, \"select\") AS SELECT 1,\n  2",
                "CREATE INDEX ON t (a, \"B\")",
                "CREATE INDEX IF NOT EXISTS index ON x.t (a)",
                "DROP MATERIALIZED VIEW IF EXISTS x.v CASCADE",
                "DROP SOURCE s",
                "CREATE SUBSOURCE t WITH (partitions = 2, retain = '36 hours') AS SELECT a FROM s.x.t",
                "ALTER SUBSOURCE t SET (on_error = 'fail', retain = 'default')",
                "CREATE MATERIALIZED VIEW v (a) WITH (retain = 'forever') AS SELECT 1",
                "ALTER MATERIALIZED VIEW x.v SET (retain = '0 seconds')",
                "COMPACT ALL",
                "COMPACT compact, x.hold TO 17",
                "CREATE OR REPLACE HOLD hold ON at, x.advance AT 17",
                "CREATE HOLD IF NOT EXISTS h ON t",
                "ALTER HOLD advance ADVANCE",
                "ALTER HOLD h ADVANCE TO 17",
                "DROP HOLD IF EXISTS h",
                "DROP SUBSOURCE t",
                "DROP INDEX i",
                "DROP SECRET IF EXISTS s",
                "DROP SCHEMA cascade CASCADE"
            })
    void rendersWhatWasParsed(String sql) {
        assertThat(CommandText.render(parse(sql))).isEqualTo(sql);
    }

    @Property(seed = "1", tries = 300)
    void anyNameAndValueSurviveARoundTrip(@ForAll String name, @ForAll String value) {
        Assume.that(!name.isEmpty() && !(name + value).contains("\0"));
        Command command = new Command.CreateSecret(name, value, IfTaken.REPLACE);
        assertThat(parse(CommandText.render(command))).isEqualTo(command);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiterString = " ==> ", textBlock = """
            postgresql://app@db:5432/shop               ==> postgresql://app@db:5432/shop
            postgresql://app:hunter2@db:5432/shop       ==> postgresql://app:********@db:5432/shop
            postgresql://app:h@u/n?t:er2@db/shop        ==> postgresql://app:********@db/shop
            postgresql://db/shop?password=hunter2&a=b   ==> postgresql://db/shop?password=********&a=b
            postgresql://db:1/shop?password=hun@ter2    ==> postgresql://db:********
            app:hunter2@db                              ==> app:********@db
            host=db Password = hunter2                  ==> host=db Password =********
            """)
    void redactsPasswordsInUrls(String url, String redacted) {
        Command command = parse("CREATE SOURCE s FROM POSTGRES '" + url + "'");
        assertThat(CommandText.renderRedacted(command)).isEqualTo("CREATE SOURCE s FROM POSTGRES '" + redacted + "'");
        assertThat(command.toString()).doesNotContain("db");
    }

    @Test
    void redactsSecrets() {
        Command command = parse("CREATE SECRET s AS 'hunter2'");
        assertThat(CommandText.renderRedacted(command)).isEqualTo("CREATE SECRET s AS '********'");
        assertThat(command.toString()).doesNotContain("hunter2");
    }

    private static Command parse(String sql) {
        return ((Statement.Change) Statements.parse(sql).get(0)).command();
    }
}
