package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.SharedServer;
import dev.freshet.testkit.PluginJars;
import dev.freshet.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** A plugin's jar is replaced under a subsource and its view. */
class PluginRunTest {
    private static final Api API = SharedServer.api();
    private static final TestDatabase UPSTREAM = SharedServer.follow("stamps", """
      CREATE TABLE letters (id int PRIMARY KEY, body text);
      INSERT INTO letters VALUES (1, 'a'), (2, 'b'), (3, 'c')""");

    @AfterAll
    static void drop() {
        API.sql("DROP SOURCE stamps CASCADE");
        UPSTREAM.close();
    }

    @Test
    void aNewJarRunsOnRowsThatChangeOrHaveFailedAndOnAllAfterARebuild() throws IOException {
        install(
                "if (input.text(\"body\").equals(\"bad\")) throw new LinkageError(\"no stamp\"); output.set(\"version\", 1).emit();");
        API.sql("""
        CREATE SUBSOURCE stamps.stamped AS SELECT id, body FROM stamps.stamps.letters
        TRANSFORM USING stamp RETURNS (id int, version int)""");
        API.sql("CREATE MATERIALIZED VIEW stamps.versions AS SELECT version, count(*) FROM stamps.stamped GROUP BY 1");
        UPSTREAM.execute("INSERT INTO stamps.letters VALUES (4, 'bad')");
        API.assertSame(UPSTREAM, "TABLE stamps.letters");

        Api.Response refused = API.post("TABLE stamps.stamped", Map.of());
        assertThat(refused.status()).isEqualTo(422);
        assertThat(refused.body()).contains("plugin_failed", "no stamp", "upstream key 4");

        install("output.set(\"version\", 2).emit();");
        UPSTREAM.execute("UPDATE stamps.letters SET body = 'z' WHERE id = 2; DELETE FROM stamps.letters WHERE id = 3");
        API.assertSame(UPSTREAM, "TABLE stamps.stamped", "SELECT id, least(id, 2) AS version FROM stamps.letters");

        API.sql("ALTER SUBSOURCE stamps.stamped REBUILD");
        API.assertSame(UPSTREAM, "TABLE stamps.versions", "SELECT 2 AS version, count(*) FROM stamps.letters");
    }

    @Test
    void anUpstreamTypeIsReturnedAsItself() {
        UPSTREAM.execute("""
    CREATE TYPE stamps.class AS ENUM ('second', 'first');
    CREATE TABLE stamps.parcels (id int PRIMARY KEY, class stamps.class, ip inet, stops text);
    INSERT INTO stamps.parcels VALUES (1, 'first', '::1', 'a,b'), (2, 'second', NULL, 'c')""");
        API.sql("""
    CREATE SUBSOURCE stamps.stops AS SELECT * FROM stamps.stamps.parcels
    TRANSFORM USING split (column = 'stops') RETURNS (class stamps.class, ip inet, stop text)""");
        UPSTREAM.execute("""
    ALTER TYPE stamps.class ADD VALUE 'express';
    ALTER TYPE stamps.class RENAME VALUE 'first' TO 'best'""");
        UPSTREAM.execute("INSERT INTO stamps.parcels VALUES (3, 'express', NULL, 'd')");

        API.assertSame(
                UPSTREAM,
                "SELECT * FROM stamps.stops WHERE class > 'second'",
                "SELECT class, ip, string_to_table(stops, ',') AS stop FROM stamps.parcels WHERE class > 'second'");
    }

    @Test
    void equalErrorsAreCountedTogether() {
        UPSTREAM.execute("""
    CREATE TABLE stamps.weights (grams text);
    ALTER TABLE stamps.weights REPLICA IDENTITY FULL;
    INSERT INTO stamps.weights VALUES ('x'), ('x'), ('1,x'), ('y'), ('2')""");
        API.sql("""
    CREATE SUBSOURCE stamps.grams WITH (on_error = 'skip') AS SELECT * FROM stamps.stamps.weights
    TRANSFORM USING split (column = 'grams') RETURNS (n int)""");

        API.assertSame(UPSTREAM, "TABLE stamps.grams", "SELECT 2 AS n");
        assertThat(API.rows("SELECT value, occurrences FROM freshet.errors WHERE relation = 'grams'", Map.of()))
                .containsExactlyInAnyOrder(List.of("x", "3"), List.of("y", "1"));
    }

    @Test
    void verifyRefusesWhileThePluginIsMissing() throws IOException {
        Path jar = Files.write(SharedServer.plugins().resolve("frank.jar"), PluginJars.of("frank", "output.emit();"));
        UPSTREAM.execute("CREATE TABLE stamps.cards (id int PRIMARY KEY)");
        API.sql(
                "CREATE SUBSOURCE stamps.franked AS SELECT id FROM stamps.stamps.cards TRANSFORM USING frank RETURNS (id int)");
        API.sql("TABLE stamps.franked");
        Files.delete(jar);
        API.sql("TABLE freshet.plugins");

        Api.Response refused = API.post("VERIFY SUBSOURCE stamps.franked", Map.of("timeoutSeconds", 20));
        assertThat(refused.body()).contains("plugin_unavailable", "is not installed");
    }

    /** Listing the plugins makes the server read its folder. */
    private static void install(String statements) throws IOException {
        Files.write(SharedServer.plugins().resolve("stamp.jar"), PluginJars.of("stamp", statements));
        assertThat(API.rows("SELECT 1 FROM freshet.plugins WHERE name = 'stamp' AND error IS NULL", Map.of()))
                .hasSize(1);
    }
}
