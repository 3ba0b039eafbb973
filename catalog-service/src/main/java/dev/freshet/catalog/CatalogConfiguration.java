package dev.freshet.catalog;

import dev.freshet.catalog.run.CatalogService;
import dev.freshet.catalog.run.Upkeep;
import dev.freshet.service.api.IngestApi;
import dev.freshet.service.secret.SecretCipher;
import dev.freshet.service.settings.Settings;
import dev.freshet.store.Store;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The catalog service's beans. It provides a {@code CatalogApi} and needs an {@link IngestApi}. */
@Configuration(proxyBeanMethods = false)
public class CatalogConfiguration {
    @Bean
    CatalogService catalogService(Store store, IngestApi ingest, SecretCipher cipher) {
        return new CatalogService(store, ingest, cipher);
    }

    @Bean
    Upkeep catalogUpkeep(Store store, Settings settings) {
        return new Upkeep(store, settings.retain());
    }
}
