package dev.freshet.launcher.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The objects that Helm renders for the release {@code shop} in the namespace {@code data}. */
record Release(List<JsonNode> objects) {
    static final String CHART = "charts/freshet";
    static final List<String> ROLES = List.of("gateway", "query", "catalog", "ingest", "transform");

    /** Renders with the values in {@code ci/} that are called {@code least} or {@code most}, and further options. */
    static Tool template(String values, String... options) {
        List<String> arguments =
                new ArrayList<>(List.of("template", "shop", CHART, "--namespace=data", values(values)));
        arguments.addAll(List.of(options));
        return Tool.run("helm", arguments.toArray(String[]::new));
    }

    static String values(String name) {
        return "--values=" + CHART + "/ci/" + name + "-values.yaml";
    }

    static Release of(String values, String... options) {
        return new Release(parse(template(values, options).ok()));
    }

    static List<JsonNode> parse(String yaml) {
        LoaderOptions strict = new LoaderOptions();
        strict.setAllowDuplicateKeys(false);
        List<JsonNode> documents = new ArrayList<>();
        for (Object document : new Yaml(strict).loadAll(yaml)) {
            if (document != null) {
                documents.add(JsonMapper.shared().valueToTree(document));
            }
        }
        return documents;
    }

    static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asString).toList();
    }

    /** Whether a selector's {@code matchLabels}, or a Service's selector, picks something with these labels. */
    static boolean selects(JsonNode selector, JsonNode labels) {
        return !selector.isEmpty()
                && selector.propertyStream().allMatch(label -> label.getValue().equals(labels.get(label.getKey())));
    }

    List<JsonNode> all(String kind) {
        return objects.stream()
                .filter(object -> object.get("kind").asString().equals(kind))
                .toList();
    }

    JsonNode named(String kind, String name) {
        return all(kind).stream()
                .filter(object -> object.at("/metadata/name").asString().equals(name))
                .findAny()
                .orElseThrow(() -> new AssertionError("there is no " + kind + " " + name));
    }

    JsonNode ofRole(String kind, String role) {
        return named(kind, "shop-freshet-" + role);
    }

    JsonNode pod(String role) {
        return ofRole("Deployment", role).at("/spec/template");
    }

    JsonNode container(String role) {
        return pod(role).at("/spec/containers/0");
    }

    /** The roles whose pods a selector picks. */
    List<String> selected(JsonNode selector) {
        return ROLES.stream()
                .filter(role -> selects(selector, pod(role).at("/metadata/labels")))
                .toList();
    }

    /** The role that a URL leads to, through its Service's name, port and selector, and the container's port. */
    String behind(URI url) {
        JsonNode service = named("Service", url.getHost()).get("spec");
        List<String> roles = selected(service.get("selector"));
        assertThat(roles).hasSize(1);
        assertThat(service.at("/ports/0/port").asInt()).isEqualTo(url.getPort());
        assertThat(service.at("/ports/0/targetPort"))
                .isEqualTo(container(roles.get(0)).at("/ports/0/name"));
        return roles.get(0);
    }
}
