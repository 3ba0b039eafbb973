package dev.freshet.catalog.rest;

import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.http.codec.ServerCodecConfigurer;
import org.springframework.web.reactive.config.WebFluxConfigurer;

/** The beans of the typed resources. */
@Configuration(proxyBeanMethods = false)
@Import({
    SourceResource.Routes.class,
    SubsourceResource.Routes.class,
    ViewResource.Routes.class,
    AliasResource.Routes.class,
    IndexResource.Routes.class,
    HoldResource.Routes.class,
    SecretResource.Routes.class,
    SchemaResource.Routes.class,
    TransactionRoutes.class,
    Catalogs.class
})
public class RestConfiguration implements WebFluxConfigurer {
    @Override
    public void configureHttpMessageCodecs(ServerCodecConfigurer codecs) {
        codecs.customCodecs().registerWithDefaultConfig(new BodyDecoder());
    }
}
