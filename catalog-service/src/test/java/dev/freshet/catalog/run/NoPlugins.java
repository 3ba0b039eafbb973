package dev.freshet.catalog.run;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.service.api.TransformApi;
import dev.freshet.service.api.TransformApi.PluginStatus;
import java.util.List;
import reactor.core.publisher.Mono;

/** A transform service that knows no plugin. */
final class NoPlugins implements TransformApi {
    @Override
    public Mono<Void> check(CheckRequest request) {
        return Mono.error(new FreshetException(
                ErrorCode.UNKNOWN_NAME, "no plugin " + request.call().plugin()));
    }

    @Override
    public Mono<List<PluginStatus>> plugins() {
        return Mono.just(List.of());
    }
}
