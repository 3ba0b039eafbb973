package dev.freshet.launcher.client;

import dev.freshet.launcher.console.JsonLine;
import java.io.PrintWriter;

/** Shows the lines of a feed. It may hold them back until a progress line. */
interface FeedPrinter {
    void print(String line, Json parsed);

    /** A remark on the connection, in the same manner, for the error stream. */
    String notice(String text);

    /** Passes each line on as the server wrote it. */
    record AsJson(PrintWriter out) implements FeedPrinter {
        @Override
        public void print(String line, Json parsed) {
            out.append(line).append('\n');
        }

        @Override
        public String notice(String text) {
            return new JsonLine().with("notice", text).toString();
        }
    }
}
