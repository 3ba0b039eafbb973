package dev.freshet.launcher.openapi;

import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An operation of an OpenAPI document, with where it stands. */
record Route(String method, String path, ObjectNode operation) {
    static List<Route> allOf(JsonNode document) {
        return document.get("paths")
                .propertyStream()
                .flatMap(path -> path.getValue()
                        .propertyStream()
                        .map(method -> new Route(method.getKey().toUpperCase(Locale.ROOT), path.getKey(), (ObjectNode)
                                method.getValue())))
                .toList();
    }

    static Route named(String id, JsonNode document) {
        return allOf(document).stream()
                .filter(route -> route.id().equals(id))
                .findAny()
                .orElseThrow(() -> new AssertionError("no operation has the id " + id));
    }

    String id() {
        return operation.get("operationId").asString();
    }

    String tag() {
        return operation.at("/tags/0").asString();
    }

    List<ObjectNode> parameters() {
        return operation
                .path("parameters")
                .valueStream()
                .map(ObjectNode.class::cast)
                .toList();
    }

    ObjectNode parameter(String name) {
        return parameters().stream()
                .filter(parameter -> parameter.get("name").asString().equals(name))
                .findAny()
                .orElseThrow(() -> new AssertionError(id() + " has no parameter " + name));
    }

    boolean takes(String name) {
        return parameters().stream()
                .anyMatch(parameter -> parameter.get("name").asString().equals(name));
    }

    /** The response with a status, wherever the document keeps it. It is a missing node if there is none. */
    JsonNode response(int status, JsonNode document) {
        JsonNode response = operation.at("/responses/" + status);
        return response.has("$ref")
                ? document.at(response.get("$ref").asString().substring(1))
                : response;
    }
}
