package dev.freshet.ingest.upstream;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where an upstream is, and how to log in.
 *
 * @param url never holds a password
 * @param options the source's other options, with their secrets opened. Their names are those that its kind takes.
 */
public record Endpoint(String url, @Nullable String password, Map<String, String> options) {
    public Endpoint {
        options = Map.copyOf(options);
    }

    public Endpoint(String url, @Nullable String password) {
        this(url, password, Map.of());
    }

    public @Nullable String option(String name) {
        return options.get(name);
    }

    @Override
    public String toString() {
        return url;
    }
}
