package dev.freshet.ingest.source;

import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Secret;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.SourceOptions;

/**
 * What the holder of a source's lease works from. When it changes, the work starts again.
 *
 * @param retired whether the source has been dropped, and only its clean-up is left
 */
public record Assignment(Source source, SourceOptions<String> sealedOptions, boolean retired) {
    static Assignment of(Catalog catalog, Source source) {
        return new Assignment(source, source.optionsIn(catalog).map(Secret::sealed), false);
    }

    String resource() {
        return "ingest/" + source.id();
    }

    @Override
    public String toString() {
        return "source " + source.name();
    }
}
