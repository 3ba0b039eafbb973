package dev.freshet.transform.plugin.run;

import dev.freshet.model.catalog.Subsource;
import dev.freshet.transform.plugin.load.LoadedPlugin;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/**
 * What all the plugin stages of a process share. A stage uses two threads while it has work, and none is taken from a
 * fixed pool, where one subsource's hung calls would starve another's.
 */
public final class PluginRunner implements AutoCloseable {
    /** How many calls of one version of a plugin, for one subsource, may have been left running. */
    static final int MOST_STUCK = 8;

    private record Caller(long subsourceId, LoadedPlugin plugin) {}

    private final Function<String, Optional<LoadedPlugin>> plugins;
    private final PluginLimits limits;
    private final ExecutorService threads;

    /** It outlives the stages, so that a source that restarts does not begin the count again. */
    private final Map<Caller, Integer> running = new ConcurrentHashMap<>();

    /** @param plugins finds the current version of a plugin by its name, without blocking */
    public PluginRunner(Function<String, Optional<LoadedPlugin>> plugins, PluginLimits limits) {
        this.plugins = plugins;
        this.limits = limits;
        CustomizableThreadFactory factory = new CustomizableThreadFactory("transform-plugin-");
        factory.setDaemon(true);
        threads = Executors.newCachedThreadPool(factory);
    }

    PluginLimits limits() {
        return limits;
    }

    @Nullable
    LoadedPlugin find(Subsource subsource) {
        return plugins.apply(Objects.requireNonNull(subsource.plugin()).plugin())
                .orElse(null);
    }

    Future<?> start(Runnable work) {
        return threads.submit(work);
    }

    /** Starts calls of a plugin, whose thread is counted until it really ends. */
    Future<?> startCalls(Subsource subsource, LoadedPlugin plugin, Runnable calls) {
        Caller caller = new Caller(subsource.id(), plugin);
        return start(() -> {
            running.merge(caller, 1, Integer::sum);
            try {
                calls.run();
            } finally {
                running.computeIfPresent(caller, (same, count) -> count == 1 ? null : count - 1);
            }
        });
    }

    boolean isStuck(Subsource subsource, LoadedPlugin plugin) {
        return running.getOrDefault(new Caller(subsource.id(), plugin), 0) >= MOST_STUCK;
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
