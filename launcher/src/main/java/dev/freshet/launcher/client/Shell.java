package dev.freshet.launcher.client;

import dev.freshet.launcher.console.Terminal;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;

/** Reads statements as they are typed, and runs each at its semicolon. */
record Shell(Session session, Terminal terminal) {
    private static final Pattern QUIT = Pattern.compile("(?i)\\s*(\\\\q|quit|exit)\\s*;?\\s*");

    void run() {
        terminal.out().println("End each statement with a semicolon. Leave with \\q or Ctrl-D.");
        BufferedReader input = new BufferedReader(new InputStreamReader(terminal.in(), StandardCharsets.UTF_8));
        String pending = "";
        while (true) {
            terminal.out().print(pending.isEmpty() ? "freshet> " : "     ... ");
            terminal.out().flush();
            String line;
            try {
                line = input.readLine();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            if (line == null) {
                terminal.out().println();
                return;
            }
            // Within a statement, quit and exit may be the names of columns.
            if (pending.isEmpty() ? QUIT.matcher(line).matches() : line.strip().equals("\\q")) {
                return;
            }
            pending += line + "\n";
            Script script = Script.of(pending);
            if (script.complete()) {
                session.run(script);
                pending = "";
            }
        }
    }
}
