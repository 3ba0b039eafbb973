package dev.freshet.ingest.upstream;

import org.jspecify.annotations.Nullable;

/**
 * Where an upstream is, and how to log in.
 *
 * @param url never holds a password
 * @param publication one that the upstream's owner keeps; null if the source makes its own
 */
public record Endpoint(
        String url, @Nullable String password, @Nullable String publication) {
    public Endpoint(String url, @Nullable String password) {
        this(url, password, null);
    }

    @Override
    public String toString() {
        return url;
    }
}
