package dev.freshet.launcher.demo;

import dev.freshet.launcher.console.Terminal;
import dev.freshet.launcher.server.Lifetime;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code freshet demo}. */
@Command(
        name = "demo",
        description = "Start Freshet and a small shop with live orders, and watch a view through a schema change.")
public final class DemoCommand implements Runnable {
    private final Terminal terminal;

    @Option(names = "--port", paramLabel = "PORT", description = "Default: 7480, or any free port if that is taken.")
    private @Nullable Integer port;

    @Option(names = "--json", description = "Print JSON, for scripts.")
    private boolean json;

    public DemoCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        Narrator narrator = json ? new JsonNarrator(terminal.out()) : new TextNarrator(terminal);
        Lifetime.run(terminal.err(), lifetime -> new Demo(terminal, narrator, lifetime).run(port));
    }
}
