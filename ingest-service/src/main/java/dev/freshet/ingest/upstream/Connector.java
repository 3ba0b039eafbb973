package dev.freshet.ingest.upstream;

import dev.freshet.model.catalog.SourceKind;
import dev.freshet.model.upstream.UpstreamTable;
import dev.freshet.service.api.IngestApi.Description;
import dev.freshet.service.api.IngestApi.Relocated;
import dev.freshet.service.api.IngestApi.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** One kind of upstream. Every failure is a {@code FreshetException} that a user can act on. */
public interface Connector {
    SourceKind kind();

    /**
     * This connector for one source, if what it describes depends on what the source has seen.
     *
     * @param history the last {@link Verdict#history()} that was stored, if any
     */
    default Connector remembering(Mono<String> history) {
        return this;
    }

    /**
     * Checks the upstream and describes its tables, changing nothing there.
     *
     * @param tables null for all that can be followed
     * @param name the {@linkplain #open name} of the source, if it exists already
     */
    Mono<Description> describe(Endpoint endpoint, @Nullable List<TableName> tables, @Nullable String name);

    /** Whether a source makes anything upstream, which {@link Upstream#cleanUp} must remove. */
    default boolean hasBelongings() {
        return false;
    }

    /** What tables that were described earlier are today, one answer for each. It changes nothing upstream. */
    Mono<List<Relocated>> relocate(Endpoint endpoint, List<UpstreamTable> tables);

    /**
     * A handle on one source's upstream, which connects only when it is used.
     *
     * @param name what the source calls its belongings upstream: lower-case letters, digits and underscores, shared with
     *     no other source of any store
     */
    Upstream open(Endpoint endpoint, String name);
}
