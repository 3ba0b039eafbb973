package dev.freshet.ingest.upstream;

import org.jspecify.annotations.Nullable;

/**
 * Where an upstream is, and how to log in.
 *
 * @param url never holds a password
 */
public record Endpoint(String url, @Nullable String password) {
    @Override
    public String toString() {
        return url;
    }
}
