package dev.freshet.transform.plugin.load;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.service.api.TransformApi;
import dev.freshet.service.api.TransformApi.PluginStatus;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Answers the other services. It looks at the folder first, so a jar can be used as soon as it has been copied. */
public final class PluginService implements TransformApi {
    private final Plugins plugins;

    public PluginService(Plugins plugins) {
        this.plugins = plugins;
    }

    @Override
    public Mono<List<PluginStatus>> plugins() {
        return Mono.fromCallable(plugins::refresh).subscribeOn(Schedulers.boundedElastic());
    }

    @Override
    public Mono<Void> check(CheckRequest request) {
        String name = request.call().plugin();
        return plugins()
                .map(statuses -> plugins.find(name)
                        .orElseThrow(() -> unknown(name, statuses))
                        .prepare(request.call(), request.returns()))
                .then();
    }

    private static FreshetException unknown(String name, List<PluginStatus> statuses) {
        String known = statuses.stream()
                .map(PluginStatus::name)
                .filter(Objects::nonNull)
                .distinct()
                .sorted()
                .collect(Collectors.joining(", "));
        String advice = statuses.stream().anyMatch(status -> status.problem() != null)
                ? "See freshet.plugins for what could not be loaded."
                : "To add one, put its jar in the folder that --plugins names.";
        return new FreshetException(ErrorCode.UNKNOWN_NAME, "plugin \"" + name + "\" does not exist")
                .withHint("The plugins are " + known + ". " + advice);
    }
}
