package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.FreshetProcess;
import dev.freshet.launcher.harness.Workspace;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class DemoTest {
    @AutoClose
    private final Workspace workspace = new Workspace();

    @Test
    void showsAViewThroughASchemaChangeAndLeavesNothingBehind() {
        int port = Workspace.freePort();
        // The demo must keep away from a store that the user has configured.
        Map<String, String> variables =
                Map.of("FRESHET_STORE", "postgresql://127.0.0.1:" + Workspace.freePort() + "/real");
        FreshetProcess demo = workspace.run(variables, "demo", "--port", Integer.toString(port));

        demo.awaitWhileAlive(output -> output.lines()
                        .filter(line -> line.startsWith(" Coffee "))
                        .distinct()
                        .count()
                > 1);

        Api api = new Api(port);
        assertThat(suggested(demo, "console at (\\S+)")).isEqualTo(api.url() + "/");
        assertThat(api.get("/").body()).contains("<title>Freshet</title>");
        assertThat(api.get(suggested(demo, "curl 'http://[^/]+(.*)'")).ok().get("rows"))
                .hasSize(3);
        assertThat(api.sql(suggested(demo, "freshet sql .*'(.*)'")).get("rows")).hasSize(5);

        demo.awaitWhileAlive(output -> output.contains("stops here") || output.matches("(?s).*6 of 6.* failed\\.\\s*"));
        assertThat(demo.output())
                .containsPattern("\n app +\\| +\\d+")
                .containsPattern("[1-9]\\d+ answered, 0 failed")
                .doesNotContainPattern("[1-9]\\d* failed");
        assertThat(api.post("SELECT * FROM orders_v1", Map.of()).body()).contains("unknown_name");

        api.sql("DROP MATERIALIZED VIEW revenue");
        demo.awaitWhileAlive(Pattern.compile("[1-9]\\d* failed").asPredicate());

        List<ProcessHandle> children = demo.descendants();
        demo.stop();
        assertThat(children).isNotEmpty().noneMatch(ProcessHandle::isAlive);
        assertThat(workspace.folder()).isDirectoryNotContaining("glob:**/freshet-demo-*");
        assertThat(demo.output()).doesNotContain("WARN", "ERROR", "\tat ");
    }

    @Test
    void endsWithTheCauseIfItsServerFails() {
        FreshetProcess demo = workspace.run(Map.of(), "demo", "--port", Integer.toString(Workspace.freePort()));
        demo.awaitWhileAlive(output -> output.contains(" Coffee "));

        demo.descendants().stream()
                .filter(process -> process.info().commandLine().orElse("").matches(".*/postgres .*/store\\b.*"))
                .forEach(ProcessHandle::destroyForcibly);

        assertThat(demo.awaitExit()).isEqualTo(1);
        assertThat(demo.output()).contains("embedded PostgreSQL");
    }

    private static String suggested(FreshetProcess demo, String pattern) {
        Matcher suggestion = Pattern.compile(pattern).matcher(demo.output());
        assertThat(suggestion.find()).as(pattern).isTrue();
        return suggestion.group(1);
    }
}
