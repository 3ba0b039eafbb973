package dev.freshet.transform.plugin.load;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Field;
import dev.freshet.model.catalog.PluginCall;
import dev.freshet.plugin.Call;
import dev.freshet.plugin.Plugin;
import dev.freshet.plugin.Transform;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.regex.Pattern;

/** One version of one plugin. A jar that is replaced gives new instances. */
public final class LoadedPlugin {
    private static final Pattern NAME = Pattern.compile("[a-z_][a-z0-9_]{0,62}");
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final Plugin plugin;
    private final String name;
    private final List<String> parameters;
    private final ClassLoader loader;
    private final Watchdog watchdog;

    /** Runs the plugin's code on this thread. */
    LoadedPlugin(Plugin plugin) {
        this.plugin = plugin;
        this.name = plugin.name();
        if (name == null || !NAME.matcher(name).matches()) {
            throw new IllegalArgumentException(
                    plugin.getClass().getName() + " is named \"" + name + "\", but a name must match " + NAME);
        }
        this.parameters =
                plugin.parameters().stream().map(Messages::clean).sorted().toList();
        this.loader = Objects.requireNonNull(plugin.getClass().getClassLoader());
        this.watchdog = new Watchdog(loader, PATIENCE);
    }

    public String name() {
        return name;
    }

    List<String> parameters() {
        return parameters;
    }

    /**
     * Has the plugin check a call. It blocks, for a few seconds at most.
     *
     * @throws FreshetException if the plugin refuses the call, fails or hangs
     */
    public PreparedPlugin prepare(PluginCall call, List<Field> returns) {
        for (String parameter : call.parameters().keySet()) {
            if (!parameters.contains(parameter)) {
                throw new FreshetException(
                                ErrorCode.INVALID_PARAMETER,
                                "plugin \"" + name + "\" has no parameter \"" + parameter + "\"")
                        .withHint(
                                parameters.isEmpty()
                                        ? "It takes none."
                                        : "It takes " + String.join(", ", parameters) + ".");
            }
        }
        Shape inputs = new Shape("the select list", call.input());
        Shape outputs = new Shape("RETURNS", returns);
        try {
            Transform transform = watchdog.call(() -> Objects.requireNonNull(
                    plugin.prepare(new Call(call.parameters(), inputs.columns(), outputs.columns())),
                    "prepare returned null"));
            return new PreparedPlugin(name, loader, transform, inputs, outputs);
        } catch (ExecutionException failure) {
            Throwable cause = Watchdog.cause(failure);
            String verb = cause instanceof IllegalArgumentException ? "refuses" : "failed to prepare";
            throw new FreshetException(
                    ErrorCode.INVALID_PARAMETER,
                    "plugin \"" + name + "\" " + verb + " this call: " + Messages.of(cause));
        }
    }
}
