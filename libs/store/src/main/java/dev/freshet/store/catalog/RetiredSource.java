package dev.freshet.store.catalog;

import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.SourceOptions;

/** A dropped source whose upstream has not been cleaned yet, with what is needed to connect to it. */
public record RetiredSource(Source source, SourceOptions<String> sealedOptions) {
    @Override
    public String toString() {
        return "retired source " + source.name();
    }
}
