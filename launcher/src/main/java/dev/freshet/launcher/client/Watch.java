package dev.freshet.launcher.client;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.launcher.console.Terminal;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * Follows a feed over as many connections as it takes. Lines are printed only once a progress line covers them, and a
 * new connection starts from the last progress line, so the output is that of one unbroken feed.
 */
final class Watch {
    /** How much longer than the server's own timeout a silence may last. A running feed speaks every second. */
    static final Duration GRACE = Duration.ofSeconds(5);

    private static final long FIRST_PAUSE_MILLIS = 50;
    private static final long LONGEST_PAUSE_MILLIS = 2_000;
    private static final Set<ErrorCode.Category> PASSING =
            EnumSet.of(ErrorCode.Category.UNAVAILABLE, ErrorCode.Category.TIMEOUT, ErrorCode.Category.TOO_BUSY);

    private final Client client;
    private final Request request;
    private final FeedPrinter printer;
    private final Terminal terminal;

    private String start;
    private List<Json> shownColumns = List.of();
    private boolean everOpened;
    /** Since the last progress line. */
    private int failures;

    /**
     * What to follow.
     *
     * @param path the route, with the parameters that every connection has
     * @param start the further parameters that say where the first one starts
     * @param ends whether the feed has an {@code until}
     * @param patience the longest silence of a connection that is not lost
     */
    record Request(String path, String start, boolean ends, Duration patience) {}

    Watch(Client client, Request request, FeedPrinter printer, Terminal terminal) {
        this.client = client;
        this.request = request;
        this.printer = printer;
        this.terminal = terminal;
        this.start = request.start();
    }

    /** Returns at the feed's end, or when the output is closed. Throws what trying again would not mend. */
    void run() throws InterruptedException {
        for (long pause = FIRST_PAUSE_MILLIS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
            try {
                follow();
                return;
            } catch (FreshetException failure) {
                if (!everOpened || !PASSING.contains(failure.code().category())) {
                    throw failure;
                }
                if (failures++ == 0) {
                    notice("reconnecting, because " + failure.detail());
                    pause = FIRST_PAUSE_MILLIS;
                }
            }
            Thread.sleep(pause);
        }
    }

    private void follow() {
        try (Client.Lines lines = open();
                Spool pending = new Spool()) {
            everOpened = true;
            boolean atProgress = false;
            for (String line = lines.next(); line != null; line = lines.next()) {
                Json parsed = client.parse(line);
                String type = parsed.get("type").text();
                if ("error".equals(type)) {
                    throw client.refusal(parsed.get("problem"));
                }
                atProgress = "progress".equals(type);
                pending.add(line);
                if (atProgress) {
                    advance(pending, parsed);
                    if (terminal.out().checkError()) {
                        return;
                    }
                }
            }
            if (!atProgress || !request.ends()) {
                throw new FreshetException(ErrorCode.SERVICE_UNAVAILABLE, "the server ended the feed");
            }
        }
    }

    private Client.Lines open() {
        try (LoadBars bars = LoadBars.start(client, terminal)) {
            return client.stream(request.path() + start, request.patience());
        }
    }

    private void advance(Spool pending, Json progress) {
        if (failures > 0) {
            notice("resumed");
            failures = 0;
        }
        pending.drain(this::print);
        start = "&after=" + progress.get("time").text();
    }

    private void notice(String text) {
        terminal.err().println(printer.notice(text));
    }

    private void print(String line) {
        Json parsed = client.parse(line);
        if ("columns".equals(parsed.get("type").text())) {
            // Each connection opens with the columns, whether or not they have changed.
            List<Json> columns = List.of(parsed.get("columns"), parsed.get("key"));
            if (columns.equals(shownColumns)) {
                return;
            }
            shownColumns = columns;
        }
        printer.print(line, parsed);
    }
}
