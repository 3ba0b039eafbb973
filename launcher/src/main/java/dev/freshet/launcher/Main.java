package dev.freshet.launcher;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.embedded.EmbeddedPostgresException;
import dev.freshet.launcher.client.SqlCommand;
import dev.freshet.launcher.client.StatusCommand;
import dev.freshet.launcher.client.WatchCommand;
import dev.freshet.launcher.console.ErrorText;
import dev.freshet.launcher.console.Terminal;
import dev.freshet.launcher.demo.DemoCommand;
import dev.freshet.launcher.server.ServeCommand;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The entry point. It exits with 1 when a command fails, and with 2 when the command line is wrong. */
@Command(
        name = "freshet",
        description = "Always-current SQL views of your databases, served over HTTP.",
        synopsisSubcommandLabel = "COMMAND",
        footer = "%nEvery option is also a variable and a property: --data-dir is FRESHET_DATA_DIR and"
                + " freshet.data-dir.")
public final class Main {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    private Main() {}

    public static void main(String[] arguments) {
        System.exit(run(Terminal.system(), System.getenv(), arguments));
    }

    static int run(Terminal terminal, Map<String, String> variables, String... arguments) {
        boolean json = List.of(arguments).contains("--json") || Boolean.parseBoolean(configured("json", variables));
        CommandLine serve = new CommandLine(new ServeCommand(terminal));
        CommandLine commands = new CommandLine(new Main())
                .addSubcommand(new DemoCommand(terminal))
                .addSubcommand(serve)
                .addSubcommand(new SqlCommand(terminal))
                .addSubcommand(new StatusCommand(terminal))
                .addSubcommand(new WatchCommand(terminal))
                .setOut(terminal.out())
                .setErr(terminal.err())
                .setExpandAtFiles(false)
                .setDefaultValueProvider(argument -> configured(argument, variables))
                .setParameterExceptionHandler((failure, given) -> misused(terminal, json, failure))
                .setExecutionExceptionHandler((failure, command, parsed) -> failed(terminal, json, failure));
        commands.getCommandSpec().version("freshet " + Main.class.getPackage().getImplementationVersion());
        // Spring reads the server's settings, from more places than these.
        serve.setDefaultValueProvider(argument ->
                argument.equals(serve.getCommandSpec().findOption("--json")) ? configured(argument, variables) : null);
        try {
            return arguments.length == 0 ? commands.execute("--help") : commands.execute(arguments);
        } finally {
            terminal.out().flush();
        }
    }

    private static @Nullable String configured(ArgSpec argument, Map<String, String> variables) {
        if (!(argument instanceof OptionSpec option) || option.usageHelp() || option.versionHelp()) {
            return null;
        }
        return configured(option.longestName().substring("--".length()), variables);
    }

    private static @Nullable String configured(String name, Map<String, String> variables) {
        String variable = "FRESHET_" + name.toUpperCase(Locale.ROOT).replace('-', '_');
        String value = System.getProperty("freshet." + name, variables.get(variable));
        return value == null || value.isEmpty() ? null : value;
    }

    private static int misused(Terminal terminal, boolean json, ParameterException failure) {
        String command = failure.getCommandLine().getCommandSpec().qualifiedName();
        String detail = failure.getMessage() + "; see '" + command + " --help'.";
        terminal.err()
                .println(json ? ErrorText.json(new FreshetException(ErrorCode.INVALID_PARAMETER, detail)) : detail);
        return ExitCode.USAGE;
    }

    private static int failed(Terminal terminal, boolean json, Exception failure) throws Exception {
        FreshetException explained;
        if (failure instanceof FreshetException own) {
            explained = own;
        } else if (failure instanceof EmbeddedPostgresException) {
            explained = new FreshetException(ErrorCode.STORE_UNAVAILABLE, String.valueOf(failure.getMessage()));
        } else {
            throw failure;
        }
        terminal.err().println(json ? ErrorText.json(explained) : ErrorText.oneLine(explained));
        return ExitCode.SOFTWARE;
    }
}
