package dev.freshet.service.run;

import dev.freshet.service.settings.FlinkSettings;
import dev.freshet.service.settings.S3Settings;
import dev.freshet.service.settings.Settings;
import dev.freshet.store.Store;
import dev.freshet.store.database.Cloning;
import dev.freshet.store.database.PostgresUrl;
import dev.freshet.store.s3.BlobMove;
import dev.freshet.store.s3.BlobSettings;
import java.time.Duration;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.ReactiveHealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** Opens the store. A service is ready only while the store answers. */
@Configuration(proxyBeanMethods = false)
class StoreConfiguration {
    private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(2);

    @Bean
    BlobSettings blobSettings(Environment environment) {
        return S3Settings.bind(Binder.get(environment));
    }

    @Bean
    FlinkSettings flinkSettings(Environment environment) {
        return FlinkSettings.bind(Binder.get(environment));
    }

    /** Every service needs this bean, so none starts before a clone is made. */
    @Bean
    Store store(Settings settings, BlobSettings blobs, FlinkSettings flink, Environment environment) {
        if (environment.getProperty("freshet.clone", Boolean.class, false)) {
            Cloning.run(PostgresUrl.parse(settings.requireStore()), environment.getProperty("freshet.store-place"));
        }
        if (environment.getProperty("freshet.move-blobs", Boolean.class, false)) {
            BlobMove.run(PostgresUrl.parse(settings.requireStore()), blobs);
        }
        // Flink's jobs would be the only other users of an embedded store.
        return environment.containsProperty("freshet.store-place") && flink.flinkUrl() == null
                ? Store.openAlone(settings.requireStore(), blobs)
                : Store.open(settings.requireStore(), blobs);
    }

    @Bean
    ReactiveHealthIndicator storeHealthIndicator(Store store) {
        return () -> store.timeline()
                .fresh()
                .timeout(PROBE_TIMEOUT)
                .thenReturn(Health.up().build())
                .onErrorReturn(Health.down().build());
    }
}
