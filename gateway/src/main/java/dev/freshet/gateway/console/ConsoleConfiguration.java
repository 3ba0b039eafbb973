package dev.freshet.gateway.console;

import java.io.IOException;
import java.util.Map;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.CacheControl;
import org.springframework.http.HttpMethod;
import org.springframework.web.reactive.function.server.RequestPredicates;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Mono;

/** The console's page at {@code /}, and its other files under {@code /console/}. */
@Configuration(proxyBeanMethods = false)
public class ConsoleConfiguration {
    private static final String PAGE = "index.html";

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
        RouterFunctions.Builder routes = RouterFunctions.route();
        for (Map.Entry<String, ConsoleFile> file : ConsoleFile.readAll().entrySet()) {
            String path = file.getKey().equals(PAGE) ? "/" : "/console/" + file.getKey();
            routes.route(
                    RequestPredicates.methods(HttpMethod.GET, HttpMethod.HEAD).and(RequestPredicates.path(path)),
                    request -> serve(file.getValue()));
        }
        return routes.build();
    }

    private static Mono<ServerResponse> serve(ConsoleFile file) {
        return ServerResponse.ok()
                .contentType(file.type())
                .eTag(file.etag())
                .cacheControl(CacheControl.noCache())
                .header("Content-Security-Policy", POLICY)
                .header("X-Content-Type-Options", "nosniff")
                .header("Referrer-Policy", "same-origin")
                .bodyValue(file.bytes());
    }
}
