package dev.freshet.ingest;

import dev.freshet.ingest.source.UpstreamWaiter;
import dev.freshet.ingest.source.Upstreams;
import dev.freshet.service.api.IngestApi;
import dev.freshet.service.api.IngestApi.AwaitRequest;
import dev.freshet.service.api.IngestApi.DescribeRequest;
import dev.freshet.service.api.IngestApi.Description;
import dev.freshet.service.api.IngestApi.LeaveRequest;
import dev.freshet.service.api.IngestApi.RelocateRequest;
import dev.freshet.service.api.IngestApi.Relocation;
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
        return upstreams.relocate(request);
    }

    @Override
    public Mono<Void> leave(LeaveRequest request) {
        return upstreams.leave(request);
    }

    @Override
    public Mono<Long> awaitUpstream(AwaitRequest request) {
        return waiter.await(request.sourceId(), request.timeout());
    }
}
