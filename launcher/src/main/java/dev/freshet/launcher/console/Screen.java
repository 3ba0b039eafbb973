package dev.freshet.launcher.console;

import java.util.List;

/** Shows frames: each over the last on a terminal, and one after another elsewhere. */
public final class Screen {
    private static final String ESCAPE = "\033[";

    private final Terminal terminal;
    private List<String> shown = List.of();

    public Screen(Terminal terminal) {
        this.terminal = terminal;
    }

    public void show(List<String> frame) {
        if (frame.equals(shown)) {
            return;
        }
        String text = String.join("\n", frame);
        if (terminal.interactive() && frame.isEmpty()) {
            terminal.out().append(erasure()).flush();
        } else if (terminal.interactive()) {
            // A line that wrapped would spoil the count of lines to go up, so wrapping is off meanwhile.
            terminal.out().println(erasure() + ESCAPE + "?7l" + text + ESCAPE + "?7h");
        } else {
            terminal.out().println(text + "\n");
        }
        shown = frame;
    }

    /** Prints lines that stay, above the frames to come. */
    public void keep(List<String> lines) {
        terminal.out().println((terminal.interactive() ? erasure() : "") + String.join("\n", lines) + "\n");
        shown = List.of();
    }

    private String erasure() {
        return (shown.isEmpty() ? "" : "\r" + ESCAPE + shown.size() + "A") + ESCAPE + "J";
    }
}
