package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.launcher.console.Terminal;
import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The command line, run in this JVM with these variables. */
public record Cli(Map<String, String> variables) {
    public record Outcome(int status, String out, String err) {
        /** The output of a command that must succeed. */
        public String ok() {
            assertThat(status).as(err).isZero();
            return out;
        }

        public JsonNode json() {
            return JsonMapper.shared().readTree(ok());
        }
    }

    static Cli of(String url) {
        return new Cli(Map.of("FRESHET_URL", url));
    }

    public Outcome run(String... arguments) {
        return pipe("", arguments);
    }

    Outcome pipe(String input, String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        Terminal terminal = new Terminal(
                new ByteArrayInputStream(input.getBytes(StandardCharsets.UTF_8)),
                new PrintWriter(out),
                new PrintWriter(err),
                false);
        int status = Main.run(terminal, variables, arguments);
        return new Outcome(status, out.toString(), err.toString());
    }
}
