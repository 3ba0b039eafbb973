package dev.freshet.launcher.client;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.launcher.console.Terminal;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code freshet watch}. */
@Command(
        name = "watch",
        sortOptions = false,
        description = {
            "Show a relation's rows, and then its changes as they happen.",
            "After a lost connection it resumes by itself, and shows each change once.",
            "A TIME is microseconds since 1970, or ISO 8601."
        })
public final class WatchCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(index = "0", paramLabel = "RELATION", description = "A subsource, view or alias, spelled exactly.")
    private String relation = "";

    @Parameters(index = "1..*", paramLabel = "FILTER", description = "Only rows that pass, such as status=eq.paid.")
    private List<String> filters = List.of();

    @Option(names = "--as-of", paramLabel = "TIME", description = "Start with the rows as of TIME. Default: now.")
    private @Nullable String asOf;

    @Option(
            names = "--after",
            paramLabel = "TIME",
            description = "Show only the changes later than TIME, which may be 'now'.")
    private @Nullable String after;

    @Option(names = "--until", paramLabel = "TIME", description = "End after the changes at TIME.")
    private @Nullable String until;

    @Option(names = "--select", paramLabel = "COLUMNS", description = "Only these columns, such as id,total.")
    private @Nullable String select;

    @Option(
            names = "--key-range",
            paramLabel = "RANGE",
            description = "Only rows whose keyspace id is in RANGE, such as 40-80.")
    private @Nullable String keyRange;

    @Option(names = "--timeout", paramLabel = "SECONDS", description = "How long to wait for the start. Default: 30.")
    private int timeoutSeconds = 30;

    @Mixin
    private final ClientOptions options = new ClientOptions();

    public WatchCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InterruptedException {
        if (asOf != null && after != null) {
            throw new FreshetException(ErrorCode.INVALID_PARAMETER, "give either --as-of or --after, not both");
        }
        String path = "/v1/relations/" + encode(relation) + "/changes?format=" + (options.json() ? "json" : "text")
                + parameter("timeoutSeconds", Integer.toString(timeoutSeconds))
                + parameter("select", select) + parameter("keyRange", keyRange)
                + filters.stream().map(WatchCommand::filter).collect(Collectors.joining());
        Client client = options.client();
        Duration patience = Duration.ofSeconds(Math.max(timeoutSeconds, 0)).plus(Watch.GRACE);
        String from = "now".equals(after) ? now(client, path, patience) : after;
        Watch.Request request = new Watch.Request(
                path + parameter("until", until),
                parameter("asOf", asOf) + parameter("after", from),
                until != null,
                patience);
        FeedPrinter printer = options.json() ? new FeedPrinter.AsJson(terminal.out()) : new FeedTable(terminal.out());
        new Watch(client, request, printer, terminal).run();
        return ExitCode.OK;
    }

    /** The time at which a feed would start. It is the server's to say, as this machine's clock may differ. */
    private static @Nullable String now(Client client, String path, Duration patience) {
        try (Client.Lines lines = client.stream(path, patience)) {
            Json first = client.parse(Objects.requireNonNullElse(lines.next(), ""));
            if (!"columns".equals(first.get("type").text())) {
                throw client.refusal(first.get("problem"));
            }
            return first.get("time").text();
        }
    }

    private static String filter(String filter) {
        int equals = filter.indexOf('=');
        if (equals < 1) {
            throw new FreshetException(ErrorCode.INVALID_PARAMETER, "'" + filter + "' is not a filter")
                    .withHint("Write COLUMN=OPERATOR.VALUE, such as status=eq.paid.");
        }
        // With the prefix, a column may be named like a parameter.
        return parameter("where." + filter.substring(0, equals), filter.substring(equals + 1));
    }

    private static String parameter(String name, @Nullable String value) {
        return value == null ? "" : "&" + encode(name) + "=" + encode(value);
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }
}
