package dev.freshet.service.settings;

import java.net.URI;
import java.util.Locale;

/** What one process does. */
public enum Role {
    /** Every service, with no HTTP between them. */
    ALL(7480),
    GATEWAY(7480),
    QUERY(7481),
    CATALOG(7482),
    INGEST(7483),
    TRANSFORM(7484);

    private final int defaultPort;

    Role(int defaultPort) {
        this.defaultPort = defaultPort;
    }

    public int defaultPort() {
        return defaultPort;
    }

    URI defaultUrl() {
        return URI.create("http://127.0.0.1:" + defaultPort);
    }

    /** The name as the command line and messages spell it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
