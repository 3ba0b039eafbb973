package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.launcher.harness.Api;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A source with a table for each kind of upstream DDL. Each table has a subsource of all its columns, a view of that,
 * and a subsource of its key alone.
 */
final class Migrations {
    private static final Map<String, String> UPSTREAM = Map.of("consistency", "upstream");

    /** In the SQL, {@code @} stands for the table. A row is written before each migration and after it. */
    enum Migration {
        RENAMED_TABLE(
                "ALTER TABLE @ RENAME TO moved; UPDATE moved SET amount = 7 WHERE id = 1;"
                        + " CREATE TABLE @ (id int PRIMARY KEY)",
                "TABLE moved"),
        SWAPPED_NAMES(
                "ALTER TABLE @ RENAME amount TO spare; ALTER TABLE @ RENAME note TO amount;"
                        + " ALTER TABLE @ RENAME spare TO note; UPDATE @ SET note = 7 WHERE id = 1",
                "SELECT id, note AS amount, amount AS note FROM @"),
        ADDED_COLUMN(
                "ALTER TABLE @ ADD extra float8 DEFAULT random(); INSERT INTO @ VALUES (4, 40, 'd', 1)",
                "SELECT id, amount, note FROM @"),
        CHANGED_TYPES(
                "ALTER TABLE @ ALTER amount TYPE text USING (amount + 1)::text, ALTER id TYPE bigint;"
                        + " UPDATE @ SET amount = ' 7' WHERE id = 1",
                "SELECT id::int, amount::int, note FROM @"),
        REWRITTEN_VALUES("ALTER TABLE @ ALTER amount TYPE int USING amount * 2; DELETE FROM @ WHERE id = 1", "TABLE @"),
        REPLACED_COLUMN(
                "ALTER TABLE @ DROP amount, ADD amount int DEFAULT 5; UPDATE @ SET amount = 7 WHERE id = 1",
                "SELECT id, amount, note FROM @"),
        CHANGED_KEY("ALTER TABLE @ DROP CONSTRAINT @_pkey, ADD PRIMARY KEY (note); UPDATE @ SET id = 1", "TABLE @"),
        REPLACED_TABLE(
                "BEGIN; DROP TABLE @; CREATE TABLE @ (note text, amount int, id int PRIMARY KEY); COMMIT;"
                        + " INSERT INTO @ VALUES ('z', 7, 1)",
                "SELECT id, amount, note FROM @"),
        DROPPED_COLUMN("ALTER TABLE @ DROP amount; INSERT INTO @ VALUES (4, 'd')", "SELECT id FROM @"),
        DROPPED_TABLE("DROP TABLE @", "");

        private final String script;
        /** The upstream's answer for what is still readable. */
        private final String oracle;

        Migration(String script, String oracle) {
            this.script = script;
            this.oracle = oracle;
        }

        String on(String sql) {
            return sql.replace("@", name().toLowerCase(Locale.ROOT));
        }
    }

    private final Api api;
    private final String source;
    private final TestDatabase upstream = TestPostgres.shared().newDatabase();
    private final long before;

    /** The source's relations are in a schema of its name. */
    Migrations(Api api, String source) {
        this.api = api;
        this.source = source;
        StringBuilder definitions = new StringBuilder(
                "CREATE SOURCE %1$s FROM POSTGRES '%2$s' FOR ALL TABLES INTO %1$s;".formatted(source, upstream.url()));
        StringBuilder everything = new StringBuilder("SELECT 1");
        for (Migration migration : Migration.values()) {
            upstream.execute(migration.on("CREATE TABLE @ (id int PRIMARY KEY, amount int, note text);"
                    + " INSERT INTO @ VALUES (1, 10, 'a'), (2, 20, 'b')"));
            definitions.append(migration.on("""
                    CREATE SUBSOURCE %1$s.@_ids AS SELECT id FROM %1$s.public.@;
                    CREATE MATERIALIZED VIEW %1$s.@_total AS SELECT sum(amount) AS total FROM %1$s.@;
                    """.formatted(source)));
            everything.append(migration.on(" UNION SELECT total FROM " + source + ".@_total"));
        }
        api.sql(definitions.toString());
        before = api.post(everything.toString(), UPSTREAM).ok().get("time").asLong();
    }

    void run(Migration migration) {
        upstream.execute(migration.on("INSERT INTO @ VALUES (3, 30, 'c');" + migration.script));
    }

    void runAll() {
        List.of(Migration.values()).forEach(this::run);
    }

    void assertAllFollowed() {
        List.of(Migration.values()).forEach(this::assertFollowed);
    }

    void assertFollowed(Migration migration) {
        String table = migration.on(source + ".@");
        String oracle = migration.on(migration.oracle);
        switch (migration) {
            case DROPPED_TABLE ->
                assertBroken(migration.on("public.@ was dropped"), table, table + "_total", table + "_ids");
            case DROPPED_COLUMN -> {
                assertBroken("column \"amount\" was dropped", table, table + "_total");
                api.assertSame(upstream, "TABLE " + table + "_ids", oracle);
            }
            default -> {
                api.assertSame(upstream, "TABLE " + table, oracle);
                api.assertSame(upstream, "TABLE " + table + "_ids", "SELECT id FROM (" + oracle + ") t");
                api.assertSame(
                        upstream, "TABLE " + table + "_total", "SELECT sum(amount) AS total FROM (" + oracle + ") t");
            }
        }
        assertThat(api.rows("TABLE " + table, Map.of("asOf", before)))
                .containsExactlyInAnyOrder(List.of("1", "10", "a"), List.of("2", "20", "b"));
        assertThat(api.rows("TABLE " + table + "_total", Map.of("asOf", before)))
                .containsExactly(List.of("30"));
    }

    private void assertBroken(String message, String... relations) {
        for (String relation : relations) {
            Api.Response refusal = api.post("TABLE " + relation, UPSTREAM);
            assertThat(refusal.status()).as(relation + ": " + refusal.body()).isEqualTo(409);
            assertThat(refusal.json().get("detail").asString()).contains(message);
        }
    }
}
