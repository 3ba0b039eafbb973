package dev.freshet.plugin;

import java.util.Set;

/**
 * Turns each row of a subsource's select list into any number of rows. A jar names its plugins in {@code
 * META-INF/services/dev.freshet.plugin.Plugin}. Each is made once, by its public constructor without arguments, and
 * shared between threads.
 */
public interface Plugin {
    /** What {@code TRANSFORM USING} calls it: lower-case letters, digits and underscores. */
    String name();

    /** The names of the parameters that a statement may give. Any other is refused. */
    default Set<String> parameters() {
        return Set.of();
    }

    /**
     * Checks a call, and returns what will run on its rows. It is called at {@code CREATE}, and again whenever a
     * subsource needs a new transform, so it should be quick and have no effects.
     *
     * @throws IllegalArgumentException to refuse the call; the user sees the message
     */
    Transform prepare(Call call);
}
