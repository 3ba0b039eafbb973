package dev.freshet.catalog;

import dev.freshet.catalog.run.CatalogService;
import dev.freshet.service.api.IngestApi;
import dev.freshet.service.api.ServiceClients;
import dev.freshet.service.api.TransformApi;
import dev.freshet.service.run.ServiceRunner;
import dev.freshet.service.settings.Role;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** The catalog service as a process of its own. */
@Configuration(proxyBeanMethods = false)
@Import(CatalogConfiguration.class)
public class CatalogApplication {
    public static void main(String[] arguments) {
        ServiceRunner.run(Role.CATALOG, CatalogApplication.class, arguments);
    }

    @Bean
    IngestApi ingestProxy(ServiceClients clients) {
        return clients.connect(IngestApi.class, Role.INGEST);
    }

    @Bean
    CatalogController catalogController(CatalogService catalog) {
        return new CatalogController(catalog);
    }

    @Bean
    TransformApi transformProxy(ServiceClients clients) {
        return clients.connect(TransformApi.class, Role.TRANSFORM);
    }
}
