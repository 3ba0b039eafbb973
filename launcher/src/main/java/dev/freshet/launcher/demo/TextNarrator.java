package dev.freshet.launcher.demo;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.launcher.console.ErrorText;
import dev.freshet.launcher.console.Screen;
import dev.freshet.launcher.console.Table;
import dev.freshet.launcher.console.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** The demo for people. */
final class TextNarrator implements Narrator {
    private final Terminal terminal;
    private final Screen screen;

    TextNarrator(Terminal terminal) {
        this.terminal = terminal;
        this.screen = new Screen(terminal);
    }

    @Override
    public void starting() {
        terminal.out().println("Starting a shop's PostgreSQL database, and Freshet beside it ...");
    }

    @Override
    public void ready(String definitions, String url, String shopUrl) {
        String option = url.endsWith(":" + Demo.USUAL_PORT) ? "" : " --url " + url;
        terminal.out().println("\n" + definitions);
        terminal.out().println("""
                Freshet is listening at %1$s. Open its console at %1$s/ or, in another terminal, try:

                  curl '%1$s/v1/relations/spending/rows?order=spent.desc&limit=3'
                  %4$s sql%2$s 'SELECT country, sum(spent) FROM spending GROUP BY country'
                  %4$s watch%2$s revenue
                  %4$s status%2$s
                  psql %3$s \\
                    -c "UPDATE products SET price = price * 10 WHERE category = 'Tea'"
                """.formatted(url, option, shopUrl, program()));
    }

    @Override
    public boolean step(int number, Step step, Supplier<Table> answer) {
        List<String> lines = new ArrayList<>();
        lines.add("-- Schema change, " + number + " of " + Step.SCHEMA_CHANGE.size() + ". " + step.title());
        lines.add(step.sql());
        try {
            Table table = answer.get();
            lines.addAll(table.headings().isEmpty() ? List.of() : table.lines());
            return true;
        } catch (FreshetException e) {
            lines.add("-- The change stops here: " + ErrorText.oneLine(e));
            return false;
        } finally {
            screen.keep(lines);
        }
    }

    @Override
    public void frame(Supplier<Table> view, Traffic.Reads reads) {
        List<String> frame = new ArrayList<>(List.of("Orders are coming in, and the view follows. Ctrl-C stops."));
        try {
            frame.addAll(view.get().lines());
        } catch (FreshetException e) {
            frame.add(ErrorText.oneLine(e));
        }
        frame.add("Reads of orders and revenue: " + reads.answered() + " answered, " + reads.failed() + " failed.");
        screen.show(frame);
    }

    /** The start script, as it was called. */
    private static String program() {
        String path = System.getProperty("program.path", "freshet");
        return path.matches("[\\w./-]+") ? path : "'" + path.replace("'", "'\\''") + "'";
    }
}
