package dev.freshet.ingest.source;

import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Secret;
import dev.freshet.model.catalog.Source;
import org.jspecify.annotations.Nullable;

/**
 * What the holder of a source's lease works from. When it changes, the work starts again.
 *
 * @param retired whether the source has been dropped, and only its clean-up is left
 */
public record Assignment(Source source, @Nullable String sealedPassword, boolean retired) {
    static Assignment of(Catalog catalog, Source source) {
        Long secretId = source.passwordSecretId();
        return new Assignment(
                source,
                secretId == null ? null : catalog.get(Secret.class, secretId).sealed(),
                false);
    }

    String resource() {
        return "ingest/" + source.id();
    }

    @Override
    public String toString() {
        return "source " + source.name();
    }
}
