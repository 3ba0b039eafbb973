package dev.freshet.service.settings;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.store.database.PostgresUrl;
import java.net.URI;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Binder;

/**
 * The cluster for views with {@code runner = 'flink'}.
 *
 * @param flinkUrl the REST address of a session cluster
 * @param flinkStore the store's URL as its TaskManagers must write it, if that is not {@code freshet.store}
 */
public record FlinkSettings(
        @Nullable URI flinkUrl, @Nullable String flinkStore) {
    public FlinkSettings {
        Settings.checkUrl("freshet.flink-url", flinkUrl);
        flinkStore = flinkStore == null || flinkStore.isBlank() ? null : flinkStore;
        if (flinkStore != null) {
            try {
                PostgresUrl.parse(flinkStore);
            } catch (FreshetException malformed) {
                throw new FreshetException(
                        ErrorCode.INVALID_PARAMETER, "freshet.flink-store is not valid: " + malformed.detail());
            }
        }
    }

    public static FlinkSettings bind(Binder binder) {
        return binder.bindOrCreate("freshet", FlinkSettings.class);
    }

    /** Leaves out the store's URL, which is secret. */
    @Override
    public String toString() {
        return "settings for Flink at " + flinkUrl;
    }
}
