package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.SharedServer;
import dev.freshet.testkit.PluginJars;
import dev.freshet.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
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

    /** Listing the plugins makes the server read its folder. */
    private static void install(String statements) throws IOException {
        Files.write(SharedServer.plugins().resolve("stamp.jar"), PluginJars.of("stamp", statements));
        assertThat(API.rows("SELECT 1 FROM freshet.plugins WHERE name = 'stamp' AND error IS NULL", Map.of()))
                .hasSize(1);
    }
}
