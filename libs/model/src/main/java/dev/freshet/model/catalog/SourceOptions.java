package dev.freshet.model.catalog;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A source's {@code WITH} list, in the order of its names.
 *
 * @param <S> what stands for a secret: its name in a command, its id in the catalog, its sealed value on the way to ingest
 */
public record SourceOptions<S>(Map<String, String> plain, Map<String, S> secrets) {
    public static final String PASSWORD = "password";

    /** Names a PostgreSQL publication that the upstream's owner keeps. */
    public static final String PUBLICATION = "publication";

    public SourceOptions {
        plain = Collections.unmodifiableMap(new TreeMap<>(plain));
        secrets = Collections.unmodifiableMap(new TreeMap<>(secrets));
    }

    public static <S> SourceOptions<S> none() {
        return new SourceOptions<>(Map.of(), Map.of());
    }

    public @Nullable S password() {
        return secrets.get(PASSWORD);
    }

    /** The same options with another password, or with none. */
    public SourceOptions<S> withPassword(@Nullable S secret) {
        Map<String, S> changed = new TreeMap<>(secrets);
        changed.compute(PASSWORD, (name, old) -> secret);
        return new SourceOptions<>(plain, changed);
    }

    public <T> SourceOptions<T> map(Function<S, T> secret) {
        Map<String, T> mapped = new TreeMap<>();
        secrets.forEach((name, value) -> mapped.put(name, secret.apply(value)));
        return new SourceOptions<>(plain, mapped);
    }

    @Override
    public String toString() {
        return plain.keySet() + " and secret " + secrets.keySet();
    }
}
