package dev.freshet.model.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One upstream connection and its change stream.
 *
 * @param url never holds a password
 * @param options with the ids of their secrets
 */
public record Source(long id, String name, SourceKind kind, String url, boolean paused, SourceOptions<Long> options)
        implements CatalogObject {
    /** A source with no option but its password. */
    public Source(long id, String name, SourceKind kind, String url, @Nullable Long passwordSecretId, boolean paused) {
        this(id, name, kind, url, paused, SourceOptions.<Long>none().withPassword(passwordSecretId));
    }

    public @Nullable Long passwordSecretId() {
        return options.password();
    }

    /** The options, with the secrets that they stand for in a catalog. */
    public SourceOptions<Secret> optionsIn(Catalog catalog) {
        return options.map(secretId -> catalog.get(Secret.class, secretId));
    }

    public Source withPaused(boolean pause) {
        return new Source(id, name, kind, url, pause, options);
    }

    public Source at(String newUrl, @Nullable Long passwordSecretId) {
        return new Source(id, name, kind, newUrl, paused, options.withPassword(passwordSecretId));
    }

    @Override
    public List<Long> dependencies() {
        return options.secrets().values().stream().distinct().toList();
    }
}
