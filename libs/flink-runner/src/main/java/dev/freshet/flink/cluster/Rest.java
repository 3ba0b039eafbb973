package dev.freshet.flink.cluster;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.value.Excerpt;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import reactor.core.publisher.Mono;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Calls a cluster's REST API. Whatever goes wrong is {@code FLINK_UNAVAILABLE}. */
final class Rest {
    static final Duration QUICK = Duration.ofSeconds(10);
    static final Duration SLOW = Duration.ofMinutes(3);

    private static final int NOT_FOUND = 404;
    private static final int LONGEST_REASON = 500;
    private static final JsonMapper JSON = JsonMapper.shared();

    private final String address;
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(QUICK)
            .build();

    Rest(URI url) {
        address = url.toString().replaceFirst("/+$", "");
    }

    /** Like the others, it is empty if there is no such thing. */
    Mono<JsonNode> get(String path) {
        return send(request(path, QUICK));
    }

    Mono<JsonNode> patch(String path) {
        return send(request(path, QUICK).method("PATCH", HttpRequest.BodyPublishers.noBody()));
    }

    Mono<JsonNode> post(String path, Map<String, ?> body) {
        return post(path, "application/json", HttpRequest.BodyPublishers.ofString(JSON.writeValueAsString(body)));
    }

    Mono<JsonNode> post(String path, String contentType, HttpRequest.BodyPublisher body) {
        return send(request(path, SLOW).header("Content-Type", contentType).POST(body));
    }

    FreshetException unavailable(String complaint) {
        return new FreshetException(ErrorCode.FLINK_UNAVAILABLE, "the Flink cluster at " + address + " " + complaint);
    }

    /** The line of a stack trace that names its root cause. */
    static String rootCause(String stackTrace) {
        String line = stackTrace
                .lines()
                .filter(each -> each.startsWith("Caused by: "))
                .reduce((outer, inner) -> inner)
                .orElse(stackTrace.lines().findFirst().orElse("no reason was given"));
        return Excerpt.shorten(line.replaceFirst("^(Caused by: )?([a-z]\\w*\\.)*", ""), LONGEST_REASON);
    }

    private HttpRequest.Builder request(String path, Duration timeout) {
        return HttpRequest.newBuilder(URI.create(address + "/v1" + path)).timeout(timeout);
    }

    private Mono<JsonNode> send(HttpRequest.Builder request) {
        return Mono.fromFuture(() -> http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()), true)
                .onErrorMap(IOException.class, failure -> unavailable("cannot be reached: " + reason(failure)))
                .filter(response -> response.statusCode() != NOT_FOUND)
                .map(this::read);
    }

    private JsonNode read(HttpResponse<String> response) {
        JsonNode body;
        try {
            body = JSON.readTree(response.body());
        } catch (JacksonException malformed) {
            throw unavailable("does not answer as Flink does: HTTP " + response.statusCode() + " with no JSON");
        }
        if (response.statusCode() / 100 != 2) {
            String errors = body.path("errors")
                    .valueStream()
                    .map(error -> error.asString(""))
                    .collect(Collectors.joining("\n"));
            throw unavailable("answered HTTP " + response.statusCode() + ": " + rootCause(errors));
        }
        return body;
    }

    private static String reason(IOException failure) {
        if (failure instanceof HttpTimeoutException) {
            return "it did not answer in time";
        } else if (failure instanceof ConnectException) {
            return "no connection could be made";
        }
        return Objects.requireNonNullElse(
                failure.getMessage(), failure.getClass().getSimpleName());
    }
}
