package dev.freshet.launcher;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.embedded.EmbeddedPostgresException;
import dev.freshet.launcher.client.SqlCommand;
import dev.freshet.launcher.client.StatusCommand;
import dev.freshet.launcher.client.WatchCommand;
import dev.freshet.launcher.console.ErrorText;
import dev.freshet.launcher.console.Terminal;
import dev.freshet.launcher.demo.DemoCommand;
import dev.freshet.launcher.server.ServeCommand;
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
                .setParameterExceptionHandler((failure, given) -> misused(terminal, failure))
                .setExecutionExceptionHandler((failure, command, parsed) -> failed(terminal, failure));
        commands.getCommandSpec().version("freshet " + Main.class.getPackage().getImplementationVersion());
        // Spring reads the server's settings, from more places than these.
        serve.setDefaultValueProvider(argument -> null);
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
        String name = option.longestName().substring("--".length());
        String variable = "FRESHET_" + name.toUpperCase(Locale.ROOT).replace('-', '_');
        String value = System.getProperty("freshet." + name, variables.get(variable));
        return value == null || value.isEmpty() ? null : value;
    }

    private static int misused(Terminal terminal, ParameterException failure) {
        String command = failure.getCommandLine().getCommandSpec().qualifiedName();
        terminal.err().println(failure.getMessage() + "; see '" + command + " --help'.");
        return ExitCode.USAGE;
    }

    private static int failed(Terminal terminal, Exception failure) throws Exception {
        if (failure instanceof FreshetException explained) {
            terminal.err().println(ErrorText.oneLine(explained));
        } else if (failure instanceof EmbeddedPostgresException) {
            terminal.err().println("freshet: " + failure.getMessage());
        } else {
            throw failure;
        }
        return ExitCode.SOFTWARE;
    }
}
