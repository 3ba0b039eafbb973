package dev.freshet.gateway;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.service.api.ServiceClients;
import dev.freshet.service.settings.Role;
import java.time.Duration;
import java.util.List;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;

/** One OpenAPI document of those of the query and catalog services. */
@RestController
final class OpenApiController {
    private static final String PATH = "/v1/openapi.json";
    private static final Duration TIMEOUT = Duration.ofSeconds(60);

    private final ServiceClients clients;

    OpenApiController(ServiceClients clients) {
        this.clients = clients;
    }

    @GetMapping(path = PATH, produces = MediaType.APPLICATION_JSON_VALUE)
    Mono<JsonNode> document() {
        return Mono.zip(partOf(Role.QUERY), partOf(Role.CATALOG), (whole, part) -> {
            for (String section : List.of("/paths", "/components/schemas")) {
                whole.withObject(section).setAll(part.withObject(section));
            }
            return whole;
        });
    }

    private Mono<JsonNode> partOf(Role service) {
        return clients.webClient(service)
                .get()
                .uri(PATH)
                .retrieve()
                .bodyToMono(JsonNode.class)
                .timeout(TIMEOUT)
                .onErrorMap(
                        failure -> !(failure instanceof FreshetException),
                        failure -> clients.unavailable(service, failure));
    }
}
