package dev.freshet.transform;

import dev.freshet.service.api.TransformApi;
import dev.freshet.service.api.TransformApi.PluginStatus;
import java.util.List;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** {@link TransformApi} over HTTP, for when the services run apart. */
@RestController
final class TransformController implements TransformApi {
    private final TransformApi service;

    TransformController(TransformApi service) {
        this.service = service;
    }

    @Override
    public Mono<Void> check(CheckRequest request) {
        return service.check(request);
    }

    @Override
    public Mono<List<PluginStatus>> plugins() {
        return service.plugins();
    }
}
