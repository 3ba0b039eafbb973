package dev.freshet.ingest.upstream;

import dev.freshet.columns.vector.Batch;
import dev.freshet.model.catalog.Mirror;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The followed tables, each as it was at one position. They are read one after another, each to its end. */
public interface UpstreamSnapshot extends AutoCloseable {
    /** Fixes a table's position, before its rows are read: they hold exactly the transactions whose operations have a lower one. Tables may share a position. */
    Mono<Long> begin(Mirror mirror);

    /** Rows of the mirror's own types, read only as fast as they are asked for. */
    Flux<Batch> rows(Mirror mirror);

    @Override
    void close();
}
