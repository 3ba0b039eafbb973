package dev.freshet.gateway.console;

import dev.freshet.gateway.files.StaticFile;
import java.io.IOException;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.web.reactive.function.server.RequestPredicates;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerResponse;

/** The console's page at {@code /}, and its other files under {@code /console/}. */
@Configuration(proxyBeanMethods = false)
public class ConsoleConfiguration {
    private static final String FOLDER = "dev/freshet/gateway/console";
    private static final String PAGE = "/index.html";

    /** With no trusted type allowed, the browser itself refuses every way of turning a string into markup or code. */
    private static final String POLICY = String.join(
            "; ",
            "default-src 'none'",
            "script-src 'self'",
            "style-src 'self'",
            "img-src 'self'",
            "connect-src 'self'",
            "base-uri 'none'",
            "form-action 'none'",
            "frame-ancestors 'none'",
            "require-trusted-types-for 'script'",
            "trusted-types 'none'");

    @Bean
    RouterFunction<ServerResponse> consoleRoutes() throws IOException {
        RouterFunctions.Builder files = RouterFunctions.route();
        for (Resource file : new PathMatchingResourcePatternResolver().getResources("classpath*:" + FOLDER + "/**")) {
            String address = file.getURL().toString();
            String path = address.substring(address.lastIndexOf(FOLDER) + FOLDER.length());
            if (StaticFile.isServable(file) && !path.equals(PAGE)) {
                files.add(StaticFile.route(path, file, POLICY));
            }
        }
        // Nested, so that no other request is compared with each file's path.
        return StaticFile.route("/", new ClassPathResource(FOLDER + PAGE), POLICY)
                .andNest(RequestPredicates.path("/console"), files.build());
    }
}
