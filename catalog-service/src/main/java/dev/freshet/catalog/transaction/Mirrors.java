package dev.freshet.catalog.transaction;

import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.upstream.UpstreamColumn;
import dev.freshet.model.upstream.UpstreamTable;
import java.util.Collection;

/** Chooses the mirror from which a subsource is computed. */
final class Mirrors {
    private Mirrors() {}

    /** A mirror of the table that has its key and the columns that a new subsource reads. */
    static Mirror holding(Draft draft, Source source, UpstreamTable table, Collection<UpstreamColumn> read) {
        return draft.add(id -> new Mirror(id, source.id(), table.narrowedTo(read)));
    }
}
