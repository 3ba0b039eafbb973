package dev.freshet.ingest;

import dev.freshet.ingest.source.UpstreamWaiter;
import dev.freshet.ingest.source.Upstreams;
import dev.freshet.service.api.IngestApi;
import reactor.core.publisher.Mono;

/** Answers the other services' calls. */
final class IngestService implements IngestApi {
    private final Upstreams upstreams;
    private final UpstreamWaiter waiter;

    IngestService(Upstreams upstreams, UpstreamWaiter waiter) {
        this.upstreams = upstreams;
        this.waiter = waiter;
    }

    @Override
    public Mono<Description> describe(DescribeRequest request) {
        return upstreams.describe(request);
    }

    @Override
    public Mono<Relocation> relocate(RelocateRequest request) {
        return Mono.error(new UnsupportedOperationException("relocate"));
    }

    @Override
    public Mono<Long> awaitUpstream(AwaitRequest request) {
        return waiter.await(request.sourceId(), request.timeout());
    }
}
