package dev.freshet.gateway;

import dev.freshet.gateway.proxy.Failover;
import dev.freshet.gateway.proxy.LastLine;
import dev.freshet.service.api.ServiceClients;
import dev.freshet.service.run.ServiceRunner;
import dev.freshet.service.run.Shutdown;
import dev.freshet.service.security.Caller;
import dev.freshet.service.security.Peers;
import dev.freshet.service.settings.Role;
import dev.freshet.service.settings.Settings;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.ReactiveHealthIndicator;
import org.springframework.cloud.gateway.config.HttpClientCustomizer;
import org.springframework.cloud.gateway.filter.GatewayFilter;
import org.springframework.cloud.gateway.filter.headers.HttpHeadersFilter;
import org.springframework.cloud.gateway.route.RouteLocator;
import org.springframework.cloud.gateway.route.builder.RouteLocatorBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.Ordered;
import org.springframework.http.HttpHeaders;
import org.springframework.http.server.PathContainer;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;

/** The gateway as a process of its own, which streams requests to the services and their answers back. */
@Configuration(proxyBeanMethods = false)
@Import(GatewayConfiguration.class)
public class GatewayApplication {
    private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(3);

    /** The first that matches takes a request. */
    private static final List<Served> SERVED = List.of(
            new Served(Role.QUERY, List.of("/v1/sql", "/v1/relations/**")),
            new Served(Role.CATALOG, List.of("/v1/**")));

    private record Served(Role service, List<String> paths) {}

    public static void main(String[] arguments) {
        ServiceRunner.run(Role.GATEWAY, GatewayApplication.class, arguments);
    }

    @Bean
    RouteLocator routes(RouteLocatorBuilder routes, Settings settings, ServiceClients clients, Shutdown shutdown) {
        RouteLocatorBuilder.Builder all = routes.routes();
        for (Served served : SERVED) {
            Role service = served.service();
            all.route(
                    service.toString(),
                    route -> route.path(served.paths().toArray(String[]::new))
                            .and()
                            .predicate(GatewayApplication::staysUnderPrefix)
                            .filters(filters -> filters.filter(
                                            explainOutage(service, clients), Ordered.HIGHEST_PRECEDENCE)
                                    .filter(new LastLine(shutdown))
                                    .filter(new Failover(service, settings.urlsOf(service), clients, shutdown)))
                            .uri(settings.urlOf(service)));
        }
        return all.build();
    }

    @Bean
    HttpClientCustomizer proxyClientTuning(Peers peers) {
        return peers::tune;
    }

    @Bean
    HttpHeadersFilter passInPlaceOfToken(Peers peers) {
        return (headers, exchange) -> {
            HttpHeaders passed = HttpHeaders.copyOf(headers);
            peers.vouchFor(Caller.of(exchange.getRequest()), passed);
            return passed;
        };
    }

    @Bean
    ReactiveHealthIndicator queryServiceHealthIndicator(ServiceClients clients, Settings settings) {
        WebClient query = clients.webClient(Role.QUERY);
        return () -> Flux.fromIterable(settings.urlsOf(Role.QUERY))
                .flatMap(replica -> query.get()
                        .uri(replica.resolve("/actuator/health/readiness"))
                        .retrieve()
                        .toBodilessEntity()
                        .timeout(PROBE_TIMEOUT)
                        .onErrorComplete())
                .hasElements()
                .map(anyReady -> (anyReady ? Health.up() : Health.down()).build());
    }

    /** For an answer that breaks between its headers and its body. */
    private static GatewayFilter explainOutage(Role service, ServiceClients clients) {
        return (exchange, chain) -> chain.filter(exchange)
                .onErrorMap(
                        failure -> failure instanceof IOException
                                && !exchange.getResponse().isCommitted(),
                        failure -> clients.unavailable(service, failure));
    }

    /** A proxy further on could turn {@code /v1/../internal} into a path that we never route. */
    private static boolean staysUnderPrefix(ServerWebExchange exchange) {
        return exchange.getRequest().getPath().elements().stream()
                .noneMatch(element -> element instanceof PathContainer.PathSegment segment
                        && segment.valueToMatch().equals(".."));
    }
}
