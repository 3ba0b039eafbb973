package dev.freshet.catalog;

import dev.freshet.catalog.meters.StateMeters;
import dev.freshet.catalog.rest.RestConfiguration;
import dev.freshet.catalog.run.CatalogService;
import dev.freshet.catalog.run.Failovers;
import dev.freshet.catalog.run.Repairs;
import dev.freshet.catalog.run.SecretFiles;
import dev.freshet.catalog.run.Upkeep;
import dev.freshet.flink.cluster.FlinkCluster;
import dev.freshet.service.api.IngestApi;
import dev.freshet.service.api.TransformApi;
import dev.freshet.service.meters.Meters;
import dev.freshet.service.secret.SecretCipher;
import dev.freshet.service.settings.FlinkSettings;
import dev.freshet.service.settings.Settings;
import dev.freshet.store.Store;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** The catalog service's beans. It provides a {@code CatalogApi} and needs an {@link IngestApi} and a {@link TransformApi}. */
@Configuration(proxyBeanMethods = false)
@Import(RestConfiguration.class)
public class CatalogConfiguration {
    @Bean
    CatalogService catalogService(
            Store store,
            IngestApi ingest,
            TransformApi transform,
            SecretCipher cipher,
            Settings settings,
            FlinkSettings flink) {
        return new CatalogService(
                store,
                ingest,
                transform,
                cipher,
                new SecretFiles(settings.secretsDir()),
                new FlinkCluster(flink.flinkUrl()));
    }

    @Bean
    StateMeters stateMeters(Meters meters, Store store) {
        return new StateMeters(meters, store);
    }

    @Bean
    Upkeep catalogUpkeep(Store store, IngestApi ingest, CatalogService service, Settings settings) {
        return new Upkeep(store, new Repairs(store, ingest), new Failovers(store, service), settings.retain());
    }
}
