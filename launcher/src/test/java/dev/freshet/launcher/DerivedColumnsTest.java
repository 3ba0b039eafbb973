package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.SharedServer;
import dev.freshet.testkit.TestDatabase;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Columns that Freshet computes itself: the upstream's generated ones, and a subsource's own. */
class DerivedColumnsTest {
    private final Api api = SharedServer.api();

    @Test
    void generatedColumnsEqualUpstreamThroughRenamesAndRedefinition() {
        TestDatabase upstream = SharedServer.follow("plots", """
                CREATE TABLE plot (id int PRIMARY KEY, w int, area numeric(8,1) GENERATED ALWAYS AS (w * h / 3.0) VIRTUAL,
                    h int, note text, tag text GENERATED ALWAYS AS (upper(note) || '#' || id::text) VIRTUAL);
                INSERT INTO plot (id, w, h, note) VALUES (1, 2, 4, 'é'), (2, 5, NULL, 'b')""");
        api.sql("CREATE SUBSOURCE plots.areas AS SELECT area FROM plots.plots.plot");
        api.assertSame(upstream, "TABLE plots.plot");

        upstream.execute("ALTER TABLE plots.plot RENAME w TO wide; UPDATE plots.plot SET wide = 7, h = id");
        api.assertSame(upstream, "TABLE plots.areas", "SELECT area FROM plots.plot");

        upstream.execute(
                "ALTER TABLE plots.plot DROP area, ADD area numeric(8,1) GENERATED ALWAYS AS (wide + length(note))");
        api.assertSame(upstream, "TABLE plots.areas", "SELECT area FROM plots.plot");

        upstream.execute(
                "ALTER TABLE plots.plot DROP area, ADD area numeric(8,1) GENERATED ALWAYS AS (length(to_tsvector('english', note)))");
        assertThat(api.post("TABLE plots.areas", Map.of("consistency", "upstream"))
                        .body())
                .contains("area", "cannot compute");
    }

    @Test
    void aNewSubsourceDoesNotCarryAnotherPastAnExpressionThatCouldDiffer() {
        TestDatabase upstream = SharedServer.follow("ranks", """
                CREATE TABLE t (id int PRIMARY KEY, s text, low bool GENERATED ALWAYS AS (s < 'm') VIRTUAL);
                INSERT INTO t VALUES (1, 'Z')""");
        api.assertSame(upstream, "TABLE ranks.t");
        api.pause("ranks");
        // PostgreSQL 18 redefines a virtual column only while its table is unpublished.
        String publication =
                upstream.rows("SELECT pubname FROM pg_publication").get(0).get(0);
        upstream.execute("ALTER PUBLICATION " + publication + " DROP TABLE ranks.t");
        upstream.execute("ALTER TABLE ranks.t ALTER low SET EXPRESSION AS (s < 'm' COLLATE \"unicode\")");

        api.sql("CREATE SUBSOURCE ranks.ids AS SELECT id FROM ranks.ranks.t; ALTER SOURCE ranks RESUME");

        api.assertSame(upstream, "TABLE ranks.ids", "SELECT id FROM ranks.t");
        assertThat(api.post("TABLE ranks.t", Map.of("consistency", "upstream")).body())
                .contains("low", "cannot compute");
    }

    @Test
    void aGeneratedColumnThatCouldDifferIsRefusedByName() {
        TestDatabase upstream = SharedServer.follow("doubts", "CREATE TABLE other (id int PRIMARY KEY)");
        upstream.execute("""
                CREATE TABLE doubts.t (id int PRIMARY KEY, s text, at timestamptz,
                    plain bool GENERATED ALWAYS AS (s < 'm') VIRTUAL,
                    sorted bool GENERATED ALWAYS AS (s < 'm' COLLATE "unicode") VIRTUAL,
                    ascii text GENERATED ALWAYS AS (upper(s COLLATE "C")) VIRTUAL,
                    local timestamp GENERATED ALWAYS AS (at AT TIME ZONE 'Asia/Tokyo') VIRTUAL,
                    words tsvector GENERATED ALWAYS AS (to_tsvector('english', s)) VIRTUAL);
                INSERT INTO doubts.t VALUES (1, 'Z', '2020-01-01')""");

        String notices = api.sql("CREATE SUBSOURCE doubts.t AS SELECT * FROM doubts.doubts.t")
                .get("notices")
                .toString();

        api.assertSame(upstream, "TABLE doubts.t", "SELECT id, s, at, plain FROM doubts.t");
        for (String column : List.of("sorted", "ascii", "local", "words")) {
            assertThat(notices).contains(column);
            assertThat(api.post("CREATE SUBSOURCE doubts.u AS SELECT " + column + " FROM doubts.doubts.t", Map.of())
                            .body())
                    .contains(column, "cannot compute");
        }
    }

    @Test
    void aSelectionOutlivesRenamesAndResyncsAndIsRebuiltByItsRecipe() {
        TestDatabase upstream = SharedServer.follow("chains", """
                CREATE TABLE t (id int PRIMARY KEY, cents int, code text);
                INSERT INTO t SELECT g, g * 7, ' ' || g FROM generate_series(1, 20) g""");
        String query = "SELECT (%s / 100.0)::numeric(12,2) AS total, id, trim(code)::int FROM %s WHERE t.id %% 2 = 0";
        api.sql("CREATE SUBSOURCE chains.typed AS " + query.formatted("cents", "chains.chains.t"));
        api.assertSame(upstream, "TABLE chains.typed", query.formatted("cents", "chains.t"));

        upstream.execute("UPDATE chains.t SET code = 'oops' WHERE id IN (3, 14)");
        assertThat(api.post("TABLE chains.typed", Map.of("consistency", "upstream"))
                        .body())
                .contains("oops", "14");

        upstream.execute("UPDATE chains.t SET code = '5'; ALTER TABLE chains.t RENAME cents TO \"Pence\";"
                + "ALTER TABLE chains.t ALTER \"Pence\" TYPE numeric(10,2)");
        String renamed = query.formatted("\"Pence\"", "chains.t");
        api.assertSame(upstream, "TABLE chains.typed", renamed);

        String recipe =
                api.rows("SHOW CREATE SUBSOURCE chains.typed", Map.of()).get(0).get(0);
        api.sql("DROP SUBSOURCE chains.typed");
        api.sql(recipe);
        api.assertSame(upstream, "TABLE chains.typed", renamed);
    }
}
