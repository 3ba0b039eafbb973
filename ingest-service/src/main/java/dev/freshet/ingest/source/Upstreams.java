package dev.freshet.ingest.source;

import static java.util.Objects.requireNonNull;

import dev.freshet.ingest.upstream.Connector;
import dev.freshet.ingest.upstream.Endpoint;
import dev.freshet.ingest.upstream.Upstream;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.SourceKind;
import dev.freshet.model.catalog.SourceOptions;
import dev.freshet.service.api.IngestApi.DescribeRequest;
import dev.freshet.service.api.IngestApi.Description;
import dev.freshet.service.api.IngestApi.LeaveRequest;
import dev.freshet.service.api.IngestApi.RelocateRequest;
import dev.freshet.service.api.IngestApi.Relocation;
import dev.freshet.service.secret.SecretCipher;
import dev.freshet.store.Store;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import reactor.core.publisher.Mono;

/** Finds the connector for a source, and gives it the source's secrets and name. */
public final class Upstreams {
    private final Map<SourceKind, Connector> connectors;
    private final SecretCipher cipher;
    private final Store store;

    public Upstreams(List<Connector> connectors, SecretCipher cipher, Store store) {
        this.connectors = connectors.stream().collect(Collectors.toMap(Connector::kind, Function.identity()));
        this.cipher = cipher;
        this.store = store;
    }

    public Mono<Description> describe(DescribeRequest request) {
        Long sourceId = request.sourceId();
        return Mono.defer(() -> connector(request)
                .describe(
                        endpoint(request.url(), request.options()),
                        request.tables(),
                        sourceId == null ? null : name(sourceId)));
    }

    public Mono<Relocation> relocate(RelocateRequest request) {
        DescribeRequest upstream = request.upstream();
        return Mono.defer(() ->
                        connector(upstream).relocate(endpoint(upstream.url(), upstream.options()), request.tables()))
                .map(Relocation::new);
    }

    /** A marker's run tells one database of one running server, under whatever address it is reached. */
    public Mono<Void> leave(LeaveRequest request) {
        if (!connector(request.from().kind()).hasBelongings()) {
            return Mono.empty();
        }
        return Mono.using(() -> open(request.to()), Upstream::mark)
                .flatMap(here -> Mono.using(
                        () -> open(request.from()),
                        old -> old.mark()
                                .filter(there -> !there.run().equals(here.run()))
                                .flatMap(there -> old.cleanUp())));
    }

    private Upstream open(DescribeRequest upstream) {
        return connector(upstream.kind())
                .open(endpoint(upstream.url(), upstream.options()), name(requireNonNull(upstream.sourceId())));
    }

    /** A handle, which the caller closes. */
    Upstream open(Assignment assignment) {
        Source source = assignment.source();
        return connector(source.kind()).open(endpoint(source.url(), assignment.sealedOptions()), name(source.id()));
    }

    private Connector connector(DescribeRequest upstream) {
        return connector(upstream.kind())
                .remembering(Mono.justOrEmpty(upstream.sourceId()).flatMap(store.log()::history));
    }

    private Connector connector(SourceKind kind) {
        return requireNonNull(connectors.get(kind), () -> "no connector for " + kind);
    }

    private Endpoint endpoint(String url, SourceOptions<String> sealed) {
        SourceOptions<String> opened = sealed.map(cipher::open);
        Map<String, String> options = new HashMap<>(opened.plain());
        options.putAll(opened.withPassword(null).secrets());
        return new Endpoint(url, opened.password(), options);
    }

    private String name(long sourceId) {
        return "freshet_" + Long.toHexString(store.identity().getLeastSignificantBits()) + "_" + sourceId;
    }
}
