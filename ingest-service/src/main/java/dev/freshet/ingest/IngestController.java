package dev.freshet.ingest;

import dev.freshet.service.api.IngestApi;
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
    public Mono<Long> awaitUpstream(AwaitRequest request) {
        return service.awaitUpstream(request);
    }
}
