package dev.freshet.transform;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * The {@code freshet.plugin.*} properties that limit a plugin, for each input row.
 *
 * @param rows how many rows it may emit
 * @param timeout how long it may take
 */
record PluginSettings(
        @DefaultValue("1000000") long rows,

        @DefaultValue("10s") @DurationUnit(ChronoUnit.SECONDS)
        Duration timeout) {
    PluginSettings {
        if (rows < 1) {
            throw new FreshetException(ErrorCode.INVALID_PARAMETER, "freshet.plugin.rows must be at least 1");
        }
        if (timeout.compareTo(Duration.ofMillis(1)) < 0 || timeout.toDays() > 0) {
            throw new FreshetException(
                    ErrorCode.INVALID_PARAMETER, "freshet.plugin.timeout must be at least 1ms, and less than a day");
        }
    }
}
