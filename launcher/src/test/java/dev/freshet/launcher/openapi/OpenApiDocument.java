package dev.freshet.launcher.openapi;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.util.StringUtils;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Makes the OpenAPI document: {@code frame.yaml} around the controllers' operations, with problems and examples. */
final class OpenApiDocument {
    static final Path FILE = Path.of("../gateway/src/main/resources/openapi.json");

    private static final JsonMapper JSON = JsonMapper.shared();

    private OpenApiDocument() {}

    static JsonNode checkedIn() {
        return JSON.readTree(FILE);
    }

    static ObjectNode make() {
        JsonNode described =
                JSON.readTree(Controllers.describe().toString().replaceAll("ListOf(\\w+)Definition", "$1List"));
        ObjectNode document = (ObjectNode) yaml("frame.yaml");
        document.set("paths", described.get("paths"));
        document.withObject("/components").set("schemas", described.at("/components/schemas"));
        Route.allOf(document).forEach(route -> nameKind(route, document));
        Problems.addTo(document);
        nameEnums(document);
        Example.addAllTo(document);
        sort(document);
        return document;
    }

    /** The same text on every system. */
    static String text(JsonNode document) {
        DefaultIndenter lines = new DefaultIndenter("  ", "\n");
        Separators separators = Separators.createDefaultInstance()
                .withObjectNameValueSpacing(Separators.Spacing.AFTER)
                .withObjectEmptySeparator("")
                .withArrayEmptySeparator("");
        return JSON.writer()
                        .with(new DefaultPrettyPrinter(separators)
                                .withObjectIndenter(lines)
                                .withArrayIndenter(lines))
                        .writeValueAsString(document)
                + "\n";
    }

    static JsonNode yaml(String name) {
        return YAMLMapper.shared().readTree(OpenApiDocument.class.getResourceAsStream(name));
    }

    /** The kinds of object inherit their routes, which speak of an object. This puts in the kind's own word. */
    private static void nameKind(Route route, JsonNode document) {
        if (!route.id().contains("Object")) {
            return;
        }
        String plural = route.tag();
        String definition = document.get("paths")
                .get("/v1/" + plural)
                .at("/post/requestBody/content/application~1json/schema/$ref")
                .asString();
        String singular = definition.replaceFirst(".*/(\\w+)Definition", "$1").toLowerCase(Locale.ROOT);
        ObjectNode operation = route.operation();
        // springdoc numbers the ids that repeat.
        operation.put(
                "operationId",
                route.id()
                        .replaceFirst("_\\d+$", "")
                        .replace("Objects", StringUtils.capitalize(plural))
                        .replace("Object", StringUtils.capitalize(singular)));
        operation.put(
                "summary",
                operation.get("summary").asString().replace("objects", plural).replace("object", singular));
    }

    /** Makes each choice a schema named by its title, so that a client has one type for it wherever it is used. */
    private static void nameEnums(ObjectNode document) {
        for (JsonNode found : document.findParents("enum")) {
            ObjectNode choice = (ObjectNode) found;
            String name = choice.required("title").asString();
            ObjectNode named =
                    document.withObject("/components/schemas").putObject(name).put("type", "string");
            choice.get("enum").valueStream().filter(JsonNode::isString).forEach(named.putArray("enum")::add);
            choice.retain("description").put("$ref", "#/components/schemas/" + name);
        }
    }

    /** Reflection has no stable order. */
    private static void sort(ObjectNode document) {
        sortFields(document.get("paths"));
        document.get("paths").forEach(OpenApiDocument::sortFields);
        sortFields(document.at("/components/schemas"));
        List<String> places = List.of("path", "query", "header");
        for (Route route : Route.allOf(document)) {
            sortFields(route.operation().get("responses"));
            List<ObjectNode> parameters = new ArrayList<>(route.parameters());
            parameters.sort(Comparator.<ObjectNode, Integer>comparing(
                            parameter -> places.indexOf(parameter.get("in").asString()))
                    .thenComparing(parameter -> parameter.get("name").asString()));
            if (!parameters.isEmpty()) {
                route.operation().putArray("parameters").addAll(parameters);
            }
        }
    }

    private static void sortFields(JsonNode object) {
        Map<String, JsonNode> sorted = new TreeMap<>();
        object.forEachEntry(sorted::put);
        ((ObjectNode) object).removeAll().setAll(sorted);
    }
}
