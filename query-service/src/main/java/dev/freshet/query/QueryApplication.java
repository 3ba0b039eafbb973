package dev.freshet.query;

import dev.freshet.service.api.CatalogApi;
import dev.freshet.service.api.IngestApi;
import dev.freshet.service.api.ServiceClients;
import dev.freshet.service.api.TransformApi;
import dev.freshet.service.run.ServiceRunner;
import dev.freshet.service.settings.Role;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** The query service as a process of its own. */
@Configuration(proxyBeanMethods = false)
@Import(QueryConfiguration.class)
public class QueryApplication {
    public static void main(String[] arguments) {
        ServiceRunner.run(Role.QUERY, QueryApplication.class, arguments);
    }

    @Bean
    CatalogApi catalogProxy(ServiceClients clients) {
        return clients.connect(CatalogApi.class, Role.CATALOG);
    }

    @Bean
    IngestApi ingestProxy(ServiceClients clients) {
        return clients.connect(IngestApi.class, Role.INGEST);
    }

    @Bean
    TransformApi transformProxy(ServiceClients clients) {
        return clients.connect(TransformApi.class, Role.TRANSFORM);
    }
}
