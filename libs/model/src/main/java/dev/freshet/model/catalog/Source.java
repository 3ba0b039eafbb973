package dev.freshet.model.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One upstream connection and its change stream.
 *
 * @param url never holds a password
 */
public record Source(
        long id,
        String name,
        SourceKind kind,
        String url,
        @Nullable Long passwordSecretId,
        boolean paused) implements CatalogObject {
    @Override
    public List<Long> dependencies() {
        return passwordSecretId == null ? List.of() : List.of(passwordSecretId);
    }
}
