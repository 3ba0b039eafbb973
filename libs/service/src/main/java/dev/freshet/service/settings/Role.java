package dev.freshet.service.settings;

import java.net.URI;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;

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

    /** Whether clients call it, and not only the other services. */
    public boolean isPublic() {
        return this == ALL || this == GATEWAY;
    }

    /** The names of the properties files that it reads, as {@code spring.config.name} takes them. */
    public String configurationNames() {
        return Arrays.stream(values())
                .filter(played -> played == this || this == ALL)
                .map(played -> "freshet-" + played)
                .collect(Collectors.joining(","));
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
