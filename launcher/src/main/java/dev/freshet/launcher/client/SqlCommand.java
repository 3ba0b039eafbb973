package dev.freshet.launcher.client;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.launcher.console.ErrorText;
import dev.freshet.launcher.console.JsonLine;
import dev.freshet.launcher.console.SavedText;
import dev.freshet.launcher.console.Terminal;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code freshet sql}. */
@Command(
        name = "sql",
        sortOptions = false,
        description = {
            "Run SQL from the argument, a file or a pipe, or else open a shell.",
            "Catalog statements that follow one another are one transaction. A script stops at its first error."
        })
public final class SqlCommand implements Callable<Integer> {
    private final Terminal terminal;
    private final Map<String, Object> fields = new HashMap<>();

    @Parameters(arity = "0..1", paramLabel = "STATEMENT", description = "The SQL to run.")
    private @Nullable String statement;

    @Option(
            names = {"-f", "--file"},
            paramLabel = "FILE",
            description = "Read the SQL from FILE; - is standard input.")
    private @Nullable String file;

    @Option(
            names = "--wait",
            description =
                    "After catalog statements, wait until no relation is loading; for --timeout, if that is given.")
    private boolean waits;

    @Option(
            names = "--history",
            paramLabel = "FILE",
            description = "The shell's history. Default: ~/.local/state/freshet/history.")
    private @Nullable Path history;

    @Mixin
    private final ClientOptions options = new ClientOptions();

    public SqlCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Option(names = "--as-of", paramLabel = "TIME", description = "Read at TIME: microseconds since 1970, or ISO 8601.")
    void asOf(String time) {
        fields.put("asOf", time.matches("\\d{1,18}") ? Long.valueOf(time) : time);
    }

    @Option(
            names = "--consistency",
            paramLabel = "MODE",
            description = "latest (the default), or upstream: first wait for all that upstream has committed.")
    void consistency(String mode) {
        fields.put("consistency", mode);
    }

    @Option(names = "--dry-run", description = "Check catalog statements and list what they would change.")
    void dryRun(boolean dryRun) {
        fields.put("dryRun", dryRun);
    }

    @Option(names = "--timeout", paramLabel = "SECONDS", description = "Give up on a request after this. Default: 30.")
    void timeout(int seconds) {
        fields.put("timeoutSeconds", seconds);
    }

    @Override
    public Integer call() throws IOException {
        if (statement != null && file != null) {
            throw invalid("give either a statement or -f FILE, not both");
        }
        Client client = options.client();
        LoadWait loadWait = waits ? new LoadWait(client, (Integer) fields.get("timeoutSeconds")) : null;
        Session session = new Session(client, fields, options.json(), loadWait, terminal);
        if (statement == null && file == null && terminal.interactive()) {
            try (var device = TerminalBuilder.builder()
                    .system(true)
                    .encoding(StandardCharsets.UTF_8)
                    .graphemeCluster(false)
                    .dumb(true)
                    .build()) {
                new Shell(session, device, history == null ? usualHistory() : history).run();
            }
            return ExitCode.OK;
        }
        Script script = Script.of(statement == null ? read() : statement);
        if (script.requests().isEmpty()) {
            String notice = "there is no statement to run";
            terminal.err().println(options.json() ? new JsonLine().with("notice", notice) : ErrorText.notice(notice));
        }
        return session.run(script) ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    private String read() {
        if (file != null && !file.equals("-")) {
            return SavedText.read(Path.of(file));
        }
        try {
            return SavedText.decode(terminal.in().readAllBytes(), "the input");
        } catch (IOException e) {
            throw invalid("cannot read the input: " + e.getMessage());
        }
    }

    private static Path usualHistory() {
        String state = System.getenv("XDG_STATE_HOME");
        String home = Objects.requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home"));
        return (state != null && state.startsWith("/") ? Path.of(state) : Path.of(home, ".local", "state"))
                .resolve("freshet/history");
    }

    private static FreshetException invalid(String detail) {
        return new FreshetException(ErrorCode.INVALID_PARAMETER, detail);
    }
}
