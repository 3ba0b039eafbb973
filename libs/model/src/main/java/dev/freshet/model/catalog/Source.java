package dev.freshet.model.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One upstream connection and its change stream.
 *
 * @param url never holds a password
 * @param publication a publication that the upstream's owner keeps; null if Freshet keeps its own
 */
public record Source(
        long id,
        String name,
        SourceKind kind,
        String url,
        @Nullable Long passwordSecretId,
        boolean paused,
        @Nullable String publication)
        implements CatalogObject {
    public Source(long id, String name, SourceKind kind, String url, @Nullable Long passwordSecretId, boolean paused) {
        this(id, name, kind, url, passwordSecretId, paused, null);
    }

    public Source withPaused(boolean pause) {
        return new Source(id, name, kind, url, passwordSecretId, pause, publication);
    }

    public Source at(String newUrl, @Nullable Long secretId) {
        return new Source(id, name, kind, newUrl, secretId, paused, publication);
    }

    @Override
    public List<Long> dependencies() {
        return passwordSecretId == null ? List.of() : List.of(passwordSecretId);
    }
}
