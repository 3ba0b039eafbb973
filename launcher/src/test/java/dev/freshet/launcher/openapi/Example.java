package dev.freshet.launcher.openapi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** A request and its answer, from {@code examples.yaml}. The answer to NDJSON is its text. */
record Example(JsonNode entry) {
    static final String JSON = "application/json";

    static List<Example> all() {
        return OpenApiDocument.yaml("examples.yaml")
                .valueStream()
                .map(Example::new)
                .toList();
    }

    /** An operation's first example also fills in its parameters. A failure is shown with its status, for all operations. */
    static void addAllTo(JsonNode document) {
        Set<String> seen = new HashSet<>();
        for (Example example : all()) {
            Route route = example.route(document);
            example.addTo(example.responseIn(document), example.response());
            if (example.isFailure()) {
                continue;
            }
            if (example.entry.has("request")) {
                example.addTo(route.operation().at("/requestBody/content").path(JSON), example.request());
            }
            if (seen.add(route.id())) {
                example.parameters().forEachEntry((name, value) -> {
                    // Swagger UI sends what is filled in, and nobody should cascade by default.
                    if (route.method().equals("GET") || name.equals("name")) {
                        route.parameter(name).set("example", value);
                    }
                });
            }
        }
    }

    Route route(JsonNode document) {
        return Route.named(entry.required("operation").asString(), document);
    }

    String title() {
        return entry.required("title").asString();
    }

    JsonNode parameters() {
        return entry.path("parameters");
    }

    /** A missing node if there is no body. */
    JsonNode request() {
        return entry.path("request");
    }

    /** The role whose token is sent, or {@code none}. */
    String token() {
        return entry.path("token").asString("admin");
    }

    String accept() {
        return entry.path("accept").asString(JSON);
    }

    int status() {
        return entry.path("status").asInt(200);
    }

    boolean isFailure() {
        return status() >= 400;
    }

    String answerType() {
        return isFailure() ? "application/problem+json" : accept();
    }

    JsonNode response() {
        return entry.required("response");
    }

    /** Where the document describes an answer of this status and type. */
    JsonNode responseIn(JsonNode document) {
        return route(document).response(status(), document).path("content").path(answerType());
    }

    private void addTo(JsonNode content, JsonNode value) {
        assertThat(content.isObject())
                .as("the document has a place for: %s", title())
                .isTrue();
        content.withObject("examples").putObject(title()).set("value", value);
    }
}
