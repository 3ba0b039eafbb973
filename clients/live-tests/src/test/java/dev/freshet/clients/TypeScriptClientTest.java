package dev.freshet.clients;

import static dev.freshet.launcher.harness.FreshetProcess.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@code typescript/test/live.test.ts}, as that module has compiled it. */
class TypeScriptClientTest {
    @Test
    void passesItsTests(@TempDir Path folder) throws IOException, InterruptedException {
        Path output = folder.resolve("output");
        ProcessBuilder node = new ProcessBuilder("node", "../typescript/target/test/live.test.js")
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        node.environment()
                .putAll(Map.of(
                        "FRESHET_URL",
                        LiveServer.URL,
                        "FRESHET_TOKEN",
                        LiveServer.TOKEN,
                        "UPSTREAM_URL",
                        LiveServer.newShop().url()));

        Process tests = node.start();
        boolean ended = tests.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        tests.destroyForcibly();

        String report = Files.readString(output);
        assertThat(ended && tests.exitValue() == 0).as(report).isTrue();
        assertThat(report).containsPattern(" pass [1-9]");
    }
}
