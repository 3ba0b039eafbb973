package dev.freshet.ingest;

import dev.freshet.service.api.IngestApi;
import dev.freshet.service.api.IngestApi.AwaitRequest;
import dev.freshet.service.api.IngestApi.DescribeRequest;
import dev.freshet.service.api.IngestApi.Description;
import dev.freshet.service.api.IngestApi.LeaveRequest;
import dev.freshet.service.api.IngestApi.RelocateRequest;
import dev.freshet.service.api.IngestApi.Relocation;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** {@link IngestApi} over HTTP, for when the services run apart. */
@RestController
final class IngestController implements IngestApi {
    private final IngestApi service;

    IngestController(IngestApi service) {
        this.service = service;
    }

    @Override
    public Mono<Description> describe(DescribeRequest request) {
        return service.describe(request);
    }

    @Override
    public Mono<Relocation> relocate(RelocateRequest request) {
        return service.relocate(request);
    }

    @Override
    public Mono<Void> leave(LeaveRequest request) {
        return service.leave(request);
    }

    @Override
    public Mono<Long> awaitUpstream(AwaitRequest request) {
        return service.awaitUpstream(request);
    }
}
