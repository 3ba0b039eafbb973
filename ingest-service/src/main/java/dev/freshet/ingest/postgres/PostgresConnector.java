package dev.freshet.ingest.postgres;

import static dev.freshet.model.catalog.SourceOptions.PUBLICATION;

import dev.freshet.ingest.postgres.connection.Address;
import dev.freshet.ingest.postgres.connection.Link;
import dev.freshet.ingest.postgres.table.PublicationName;
import dev.freshet.ingest.upstream.Connector;
import dev.freshet.ingest.upstream.Endpoint;
import dev.freshet.ingest.upstream.Upstream;
import dev.freshet.model.catalog.SourceKind;
import dev.freshet.model.upstream.UpstreamTable;
import dev.freshet.service.api.IngestApi.Description;
import dev.freshet.service.api.IngestApi.Relocated;
import dev.freshet.service.api.IngestApi.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Follows PostgreSQL 14 and later by logical replication. */
public final class PostgresConnector implements Connector {
    @Override
    public SourceKind kind() {
        return SourceKind.POSTGRES;
    }

    @Override
    public boolean hasBelongings() {
        return true;
    }

    @Override
    public Mono<Description> describe(Endpoint endpoint, @Nullable List<TableName> tables, @Nullable String name) {
        return Mono.fromSupplier(() -> new Address(endpoint))
                .flatMap(address -> Mono.using(
                        () -> Link.prompt(address, "describe"),
                        link -> link.call(sql -> {
                            ServerChecks.check(sql, address, name, endpoint.option(PUBLICATION) == null);
                            Access access = Access.read(sql, endpoint.option(PUBLICATION));
                            return tables == null
                                    ? TableFinder.describeAll(sql, access)
                                    : TableFinder.describe(sql, access, tables);
                        })));
    }

    @Override
    public Mono<List<Relocated>> relocate(Endpoint endpoint, List<UpstreamTable> tables) {
        return Mono.fromSupplier(() -> new Address(endpoint))
                .flatMap(address -> Mono.using(
                        () -> Link.prompt(address, "relocate"),
                        link -> link.call(
                                sql -> Relocator.relocate(sql, address, endpoint.option(PUBLICATION), tables))));
    }

    @Override
    public Upstream open(Endpoint endpoint, String name) {
        return new PostgresUpstream(
                new Address(endpoint), name, PublicationName.of(name, endpoint.option(PUBLICATION)));
    }
}
