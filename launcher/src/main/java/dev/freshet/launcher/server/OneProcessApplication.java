package dev.freshet.launcher.server;

import dev.freshet.catalog.CatalogConfiguration;
import dev.freshet.gateway.GatewayConfiguration;
import dev.freshet.ingest.IngestConfiguration;
import dev.freshet.query.QueryConfiguration;
import dev.freshet.transform.TransformConfiguration;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** The five services in one context, where they call one another directly. */
@Configuration(proxyBeanMethods = false)
@Import({
    IngestConfiguration.class,
    TransformConfiguration.class,
    CatalogConfiguration.class,
    QueryConfiguration.class,
    GatewayConfiguration.class
})
class OneProcessApplication {}
