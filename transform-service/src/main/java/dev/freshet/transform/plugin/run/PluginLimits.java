package dev.freshet.transform.plugin.run;

import java.time.Duration;

/**
 * What a plugin may use.
 *
 * @param rows how many it may emit for one input row
 * @param time how long it may take over one input row
 * @param rowBytes how much memory the output of one input row may take
 * @param subsourceBytes how much memory or local disk all of a subsource's output may take
 * @param patience how long a source waits for a plugin that makes no progress
 */
public record PluginLimits(long rows, Duration time, long rowBytes, long subsourceBytes, Duration patience) {
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    /** The limits that are settings, with the others as suits this heap and so much local disk. */
    public static PluginLimits of(long rows, Duration time, long diskBytes) {
        long heap = Runtime.getRuntime().maxMemory();
        return new PluginLimits(rows, time, heap / 16, Math.max(heap / 4, diskBytes / 8), PATIENCE);
    }
}
