package dev.freshet.launcher.client;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that talks to a server. */
final class ClientOptions {
    @Option(names = "--url", paramLabel = "URL", description = "The server. Default: http://127.0.0.1:7480.")
    private @Nullable String url;

    @Option(names = "--port", paramLabel = "PORT", description = "Short for --url http://127.0.0.1:PORT.")
    private int port = 7480;

    @Option(
            names = "--token",
            paramLabel = "TOKEN",
            description = "The bearer token. Other users can see a command line, so prefer FRESHET_TOKEN.")
    private @Nullable String token;

    @Option(
            names = "--tls-ca",
            paramLabel = "FILE",
            description = "Trust only the certificates in this PEM file. It makes https the default.")
    private @Nullable Path authorities;

    @Option(names = "--json", description = "Print JSON, for scripts.")
    private boolean json;

    Client client() {
        return new Client(url == null ? "127.0.0.1:" + port : url, token, authorities);
    }

    boolean json() {
        return json;
    }
}
