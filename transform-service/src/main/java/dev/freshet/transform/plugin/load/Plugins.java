package dev.freshet.transform.plugin.load;

import dev.freshet.plugin.Plugin;
import dev.freshet.service.api.TransformApi.PluginStatus;
import dev.freshet.transform.plugin.builtin.JsonExplode;
import dev.freshet.transform.plugin.builtin.Split;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.Disposable;
import reactor.core.scheduler.Schedulers;

/**
 * The built-in plugins, and those of the jars in a folder. Of two with one name, a built-in one wins, and then that of
 * the jar whose name sorts first, so that replicas agree.
 */
public final class Plugins implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Plugins.class);
    private static final Duration SCAN_INTERVAL = Duration.ofSeconds(1);

    private final @Nullable Path folder;
    private final List<LoadedPlugin> builtIn;
    private final @Nullable Disposable scans;
    private SortedMap<String, Jar> jars = new TreeMap<>();
    private List<PluginStatus> statuses = List.of();
    private volatile Map<String, LoadedPlugin> byName = Map.of();

    /** Loads what the folder holds before it returns, and follows it until closed. */
    public Plugins(@Nullable Path folder) {
        this(folder, List.of());
    }

    private Plugins(@Nullable Path folder, List<Plugin> more) {
        this.folder = folder;
        builtIn = Stream.concat(Stream.of(new JsonExplode(), new Split()), more.stream())
                .map(LoadedPlugin::new)
                .toList();
        refresh();
        long millis = SCAN_INTERVAL.toMillis();
        scans = folder == null
                ? null
                : Schedulers.boundedElastic()
                        .schedulePeriodically(this::refresh, millis, millis, TimeUnit.MILLISECONDS);
    }

    /** The built-in plugins and these, with no folder. */
    public static Plugins of(Plugin... more) {
        return new Plugins(null, List.of(more));
    }

    /** Never blocks. It gives the same instance until the plugin's jar is replaced. */
    public Optional<LoadedPlugin> find(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    /** Loads what has changed, which blocks, and says what there is. */
    synchronized List<PluginStatus> refresh() {
        List<PluginStatus> found = new ArrayList<>();
        try {
            jars = scan();
        } catch (IOException | UncheckedIOException unreadable) {
            found.add(new PluginStatus(
                    null, null, List.of(), null, "the plugin folder cannot be read: " + Messages.of(unreadable)));
        }
        Map<String, LoadedPlugin> named = new HashMap<>();
        Map<String, String> owners = new HashMap<>();
        for (LoadedPlugin plugin : builtIn) {
            named.put(plugin.name(), plugin);
            owners.put(plugin.name(), "a built-in plugin");
            found.add(new PluginStatus(plugin.name(), null, plugin.parameters(), null, null));
        }
        jars.forEach((file, jar) -> {
            if (jar.plugins().isEmpty()) {
                found.add(new PluginStatus(null, file, List.of(), null, jar.problem()));
            }
            for (LoadedPlugin plugin : jar.plugins()) {
                named.putIfAbsent(plugin.name(), plugin);
                String owner = owners.putIfAbsent(plugin.name(), file);
                String problem = owner == null ? jar.problem() : "not in use: the name is taken by " + owner;
                found.add(new PluginStatus(plugin.name(), file, plugin.parameters(), jar.loadedAt(), problem));
            }
        });
        byName = named;
        found.stream().filter(status -> !statuses.contains(status)).forEach(Plugins::log);
        statuses = List.copyOf(found);
        return statuses;
    }

    private SortedMap<String, Jar> scan() throws IOException {
        SortedMap<String, Jar> scanned = new TreeMap<>();
        try (Stream<Path> files = folder == null ? Stream.empty() : Files.list(folder)) {
            for (Path file : files.toList()) {
                String name = String.valueOf(file.getFileName());
                if (name.endsWith(".jar") && !name.startsWith(".") && Files.isRegularFile(file)) {
                    scanned.put(name, jars.getOrDefault(name, Jar.UNREAD).refreshed(file));
                }
            }
        }
        return scanned;
    }

    private static void log(PluginStatus status) {
        if (status.problem() != null) {
            LOG.warn("{}: {}", Objects.requireNonNullElse(status.jar(), "Plugins"), status.problem());
        } else if (status.jar() != null) {
            LOG.info("Loaded plugin {} from {}", status.name(), status.jar());
        }
    }

    @Override
    public void close() {
        if (scans != null) {
            scans.dispose();
        }
    }
}
