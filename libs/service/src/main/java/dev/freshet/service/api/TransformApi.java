package dev.freshet.service.api;

import dev.freshet.columns.type.Field;
import dev.freshet.model.catalog.PluginCall;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.service.annotation.HttpExchange;
import org.springframework.web.service.annotation.PostExchange;
import reactor.core.publisher.Mono;

/** What the transform service, which alone loads plugins, tells the others. Any replica can answer, for its own jars. */
@HttpExchange("/internal/v1/transform")
public interface TransformApi {
    /** Fails, as a bad request, unless the plugin exists and accepts the call. */
    @PostExchange("/check")
    Mono<Void> check(@RequestBody CheckRequest request);

    @GetExchange("/plugins")
    Mono<List<PluginStatus>> plugins();

    record CheckRequest(PluginCall call, List<Field> returns) {
        public CheckRequest {
            returns = List.copyOf(returns);
        }
    }

    /**
     * A plugin, or a jar that gave none.
     *
     * @param jar the file's name; null for a built-in plugin
     */
    record PluginStatus(
            @Nullable String name,
            @Nullable String jar,
            List<String> parameters,
            @Nullable Instant loadedAt,
            @Nullable String problem) {
        public PluginStatus {
            parameters = List.copyOf(parameters);
        }
    }
}
