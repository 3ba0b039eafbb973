package dev.freshet.launcher.openapi;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.service.problem.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Adds the error codes to a document, and to each operation the statuses with which it can fail. */
final class Problems {
    /** The responses of {@code frame.yaml}. Other statuses, such as 405, come under each operation's default. */
    private static final Map<Integer, String> NAMES = Map.ofEntries(
            Map.entry(400, "BadRequest"),
            Map.entry(401, "Unauthorized"),
            Map.entry(403, "Forbidden"),
            Map.entry(404, "NotFound"),
            Map.entry(409, "Conflict"),
            Map.entry(410, "Gone"),
            Map.entry(412, "PreconditionFailed"),
            Map.entry(413, "TooLarge"),
            Map.entry(415, "UnsupportedMediaType"),
            Map.entry(422, "RowError"),
            Map.entry(429, "TooBusy"),
            Map.entry(503, "Unavailable"),
            Map.entry(504, "Timeout"));

    private Problems() {}

    static int statusOf(ErrorCode code) {
        return Problem.of(new FreshetException(code, "")).status();
    }

    static void addTo(ObjectNode document) {
        ArrayNode codes = document.withObject("/components/schemas/Problem/properties/code")
                .put("title", "ErrorCode")
                .putArray("enum");
        Stream.of(ErrorCode.values()).map(ErrorCode::wireName).forEach(codes::add);
        NAMES.forEach((status, name) -> {
            ObjectNode response = document.withObject("/components/responses/" + name);
            response.put("description", response.get("description").asString() + codesOf(status));
            response.withObject("/content/application~1problem+json/schema")
                    .put("$ref", "#/components/schemas/Problem");
        });
        for (Route route : Route.allOf(document)) {
            ObjectNode responses = route.operation().withObject("/responses");
            statusesOf(route)
                    .forEach(status -> responses
                            .putObject(status.toString())
                            .put("$ref", "#/components/responses/" + NAMES.get(status)));
        }
    }

    private static String codesOf(int status) {
        return Stream.of(ErrorCode.values())
                .filter(code -> statusOf(code) == status)
                .map(code -> "`" + code.wireName() + "`")
                .collect(Collectors.joining(", ", " Codes: ", "."));
    }

    private static List<Integer> statusesOf(Route route) {
        List<Integer> statuses = new ArrayList<>(List.of(400, 401, 403, 429, 503));
        if (route.takes("name")) {
            statuses.add(404);
        }
        if (route.takes("If-Match")
                || route.takes("If-None-Match")
                || route.tag().equals("catalog")) {
            statuses.add(412);
        }
        if (route.operation().has("requestBody")) {
            statuses.add(415);
        }
        // All that reads rows or changes the catalog.
        if (route.takes("timeoutSeconds") || route.tag().equals("sql")) {
            statuses.addAll(List.of(409, 410, 413, 422, 504));
        }
        return statuses;
    }
}
