package dev.freshet.store.catalog;

import dev.freshet.model.catalog.Source;
import org.jspecify.annotations.Nullable;

/** A dropped source whose upstream has not been cleaned yet, with what is needed to connect to it. */
public record RetiredSource(Source source, @Nullable String sealedPassword) {
    @Override
    public String toString() {
        return "retired source " + source.name();
    }
}
