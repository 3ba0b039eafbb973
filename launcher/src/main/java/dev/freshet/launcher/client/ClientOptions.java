package dev.freshet.launcher.client;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that talks to a server. */
final class ClientOptions {
    @Option(names = "--url", paramLabel = "URL", description = "The server. Default: http://127.0.0.1:7480.")
    private @Nullable String url;

    @Option(names = "--port", paramLabel = "PORT", description = "Short for --url http://127.0.0.1:PORT.")
    private int port = 7480;

    @Option(names = "--json", description = "Print JSON, for scripts.")
    private boolean json;

    Client client() {
        return new Client(url == null ? "http://127.0.0.1:" + port : url);
    }

    boolean json() {
        return json;
    }
}
