package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.SharedServer;
import dev.freshet.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.util.FileSystemUtils;

/** Building a plugin, installing it, and naming it in a statement. */
class PluginSetupTest {
    private static final Api API = SharedServer.api();
    private static final TestDatabase UPSTREAM = SharedServer.follow("setup", """
            CREATE TABLE reviews (id int PRIMARY KEY, body text);
            INSERT INTO reviews VALUES (1, 'Good, good tea!'), (2, NULL), (3, 'A zesty brew')""");
    private static final String CREATE =
            "CREATE SUBSOURCE setup.made AS SELECT id, body FROM setup.setup.reviews TRANSFORM USING ";

    @AfterAll
    static void drop() {
        API.sql("DROP SOURCE setup CASCADE");
        UPSTREAM.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            splat (column = 'body') RETURNS (v text)                  | plugin "splat" does not exist
            split (colum = 'body') RETURNS (v text)                   | has no parameter "colum"
            split (delimiter = ' ') RETURNS (v text)                  | parameter "column" is required
            split (column = 'body', delimiter = '') RETURNS (v text)  | "delimiter" must not be empty
            split (column = 'bodi') RETURNS (v text)                  | the select list has no column "bodi"
            split (column = 'id') RETURNS (v text)                    | column "id" of the select list is integer
            split (column = 'body') RETURNS (v text, v int)           | "v"
            split (column = 'body') RETURNS (v integr[])              | RETURNS names the unknown type integr
            split (column = 'body') RETURNS (idd int, v text)         | has "idd" and "v"
            split (column = 'body', ordinal = 'n') RETURNS (v text)   | RETURNS has no column "n"
            json_explode (column = 'body', path = 'x') RETURNS (v text) | parameter "path" must be
            """)
    void aBadCallIsRefusedByName(String call, String detail) {
        Api.Response refusal = API.post(CREATE + call, Map.of());

        assertThat(refusal.status()).as(refusal.body()).isEqualTo(400);
        assertThat(refusal.json().get("detail").asString()).contains(detail);
        assertThat(API.post("SELECT * FROM setup.made", Map.of()).body()).contains("does not exist");
    }

    @Test
    void aFileThatIsNoJarIsListedWithItsProblem() throws IOException {
        Path file = Files.writeString(SharedServer.plugins().resolve("torn.jar"), "PK");

        assertThat(API.rows(
                        "SELECT name, error LIKE 'cannot be read as a jar%' FROM freshet.plugins WHERE jar = 'torn.jar'",
                        Map.of()))
                .containsExactly(Arrays.asList(null, "t"));
        Files.delete(file);
    }

    @Test
    void theExampleIsBuiltAndLoadedWithoutARestart(@TempDir Path copy) throws Exception {
        Files.copy(buildExample(copy), SharedServer.plugins().resolve("words.jar"));

        assertThat(API.rows(
                        "SELECT name, parameters, error FROM freshet.plugins WHERE jar = 'words.jar' AND loaded_at IS NOT NULL",
                        Map.of()))
                .containsExactly(Arrays.asList("words", "column, language", null));
        API.sql(
                "CREATE SUBSOURCE setup.words AS SELECT id, body FROM setup.setup.reviews TRANSFORM USING words (column = 'body') RETURNS (id int, word text)");
        UPSTREAM.execute("UPDATE setup.reviews SET body = 'Weak brew' WHERE id = 3");
        API.assertSame(UPSTREAM, "SELECT id, word, _keyspace_id AS routed FROM setup.words", """
                SELECT id, found[1] AS word, substr(found[1]::bytea || int8send(0), 1, 8) AS routed
                FROM setup.reviews, regexp_matches(lower(body), '\\w+', 'g') found""");
    }

    /** Runs Maven, and so the example's tests, on a copy of it beside the API, which need not have been installed. */
    private static Path buildExample(Path copy) throws IOException, InterruptedException {
        for (String part : List.of(
                "pom.xml",
                "libs/plugin-api/pom.xml",
                "libs/plugin-api/src/main",
                "examples/words/pom.xml",
                "examples/words/src")) {
            Files.createDirectories(copy.resolve(part).getParent());
            FileSystemUtils.copyRecursively(Path.of("..", part), copy.resolve(part));
        }
        Files.writeString(copy.resolve("both.xml"), """
                <project>
                  <modelVersion>4.0.0</modelVersion>
                  <groupId>test</groupId><artifactId>both</artifactId><version>1</version><packaging>pom</packaging>
                  <modules><module>libs/plugin-api</module><module>examples/words</module></modules>
                </project>""");
        String home = System.getProperty("maven.home");
        List<String> command = new ArrayList<>(List.of(
                home == null ? "mvn" : home + "/bin/mvn",
                "-B",
                "-Dquick",
                "-DforkCount=0",
                "-f",
                "both.xml",
                "package"));
        Optional.ofNullable(System.getProperty("localRepository"))
                .ifPresent(folder -> command.add("-Dmaven.repo.local=" + folder));
        Path log = copy.resolve("log");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(copy.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().merge("MAVEN_OPTS", "-XX:TieredStopAtLevel=1", (given, quick) -> given + " " + quick);
        Process maven = builder.start();
        try {
            assertThat(maven.waitFor(5, TimeUnit.MINUTES)).as("Maven ends").isTrue();
        } finally {
            maven.destroyForcibly();
        }
        assertThat(Files.readString(log)).contains("in com.example.words.WordsTest", "BUILD SUCCESS");
        return copy.resolve("examples/words/target/words.jar");
    }
}
