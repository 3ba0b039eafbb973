package dev.freshet.launcher.client;

import java.io.PrintWriter;

/** Shows the lines of a feed. It may hold them back until a progress line. */
interface FeedPrinter {
    void print(String line, Json parsed);

    /** Passes each line on as the server wrote it. */
    static FeedPrinter json(PrintWriter out) {
        return (line, parsed) -> out.append(line).append('\n');
    }
}
