package dev.freshet.launcher.client;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.launcher.console.Screen;
import dev.freshet.launcher.console.Table;
import dev.freshet.launcher.console.Terminal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Shows a person what is loading while a command waits. Closing it takes the bars off the screen for good. */
final class LoadBars implements AutoCloseable {
    /** Also the wait before the first frame, so that a quick command asks the server nothing more. */
    private static final long MILLIS_BETWEEN_FRAMES = 400;

    private static final int MOST_BARS = 8;

    private final Client client;
    private final Screen screen;
    private final Thread painter = new Thread(this::paint, "load-bars");
    private boolean closed;

    private LoadBars(Client client, Screen screen) {
        this.client = client;
        this.screen = screen;
    }

    static LoadBars start(Client client, Terminal terminal) {
        LoadBars bars = new LoadBars(client, new Screen(terminal));
        if (terminal.interactive()) {
            bars.painter.setDaemon(true);
            bars.painter.start();
        }
        return bars;
    }

    static List<String> frame(List<Load> loads) {
        List<Load> moving = loads.stream().filter(load -> !load.failed()).toList();
        List<List<@Nullable String>> rows = new ArrayList<>();
        moving.stream().limit(MOST_BARS).forEach(load -> rows.add(List.of(load.relation(), load.progress())));
        Table.Heading blank = new Table.Heading("", false);
        List<String> lines = new ArrayList<>(new Table(List.of(blank, blank), rows).lines());
        lines.subList(0, Table.HEADING_LINES).clear();
        if (moving.size() > MOST_BARS) {
            lines.add(" and " + (moving.size() - MOST_BARS) + " more");
        }
        return lines;
    }

    @Override
    public synchronized void close() {
        closed = true;
        painter.interrupt();
        screen.show(List.of());
    }

    private void paint() {
        try {
            while (true) {
                Thread.sleep(MILLIS_BETWEEN_FRAMES);
                show(frame(Load.in(client.lookUp(Load.QUERY))));
            }
        } catch (InterruptedException | FreshetException e) {
            // The command's own request reports whatever matters.
            show(List.of());
        }
    }

    private synchronized void show(List<String> frame) {
        if (!closed) {
            screen.show(frame);
        }
    }
}
