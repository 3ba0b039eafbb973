package dev.freshet.gateway.docs;

import dev.freshet.gateway.files.StaticFile;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PropertiesLoaderUtils;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerResponse;

/** {@code /v1/openapi.json}, the page at {@code /docs}, and its other files under {@code /docs/}. */
@Configuration(proxyBeanMethods = false)
public class DocsConfiguration {
    /** The page is given tokens, so it can reach no other host. Swagger UI needs inline styles and images. */
    private static final String POLICY = String.join(
            "; ",
            "default-src 'none'",
            "script-src 'self'",
            "style-src 'self' 'unsafe-inline'",
            "img-src 'self' data:",
            "connect-src 'self'",
            "base-uri 'none'",
            "form-action 'none'",
            "frame-ancestors 'none'");

    @Bean
    RouterFunction<ServerResponse> docsRoutes() throws IOException {
        RouterFunctions.Builder routes = RouterFunctions.route()
                .add(StaticFile.route("/v1/openapi.json", new ClassPathResource("openapi.json"), POLICY))
                .add(StaticFile.route("/docs", own("index.html"), POLICY))
                .add(StaticFile.route("/docs/start.js", own("start.js"), POLICY))
                // The page's links are relative to /docs.
                .GET(
                        "/docs/",
                        request -> ServerResponse.permanentRedirect(URI.create("../docs"))
                                .build());
        String version = PropertiesLoaderUtils.loadProperties(
                        new ClassPathResource("META-INF/maven/org.webjars/swagger-ui/pom.properties"))
                .getProperty("version");
        for (String name : List.of("swagger-ui.css", "swagger-ui-bundle.js")) {
            Resource file = new ClassPathResource("META-INF/resources/webjars/swagger-ui/" + version + "/" + name);
            routes.add(StaticFile.route("/docs/" + name, file, POLICY));
        }
        return routes.build();
    }

    private static Resource own(String name) {
        return new ClassPathResource(name, DocsConfiguration.class);
    }
}
