package dev.freshet.launcher.openapi;

import static dev.freshet.launcher.harness.FreshetProcess.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.Workspace;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Sends every example of the OpenAPI document. The server is its own, since the examples list all that it has. */
@Tag("long")
class ExamplesTest {
    private static final String EXAMPLE_TIME = "1798171200000000";
    private static final String EXAMPLE_URL = "postgresql://app:secret@db/shop";
    private static final String TIMEOUT = "timeoutSeconds";
    private static final Pattern TIME = Pattern.compile("\"time\":(\\d+)");

    private final JsonNode document = OpenApiDocument.checkedIn();
    private final TestDatabase shop = TestPostgres.shared().newDatabase();
    private String lastTime = EXAMPLE_TIME;

    @Test
    void theServerAnswersAsTheyShow() {
        shop.execute("""
                CREATE TABLE orders (id int PRIMARY KEY, region text, total numeric(8,2), data jsonb);
                INSERT INTO orders VALUES
                    (1, 'north', 12.75, '{"items": [{"sku": "tea"}]}'), (2, 'north', 4.25, NULL), (3, 'south', 30.15, NULL);
                """);
        Map<String, String> tokens = Map.of(
                "FRESHET_ADMIN_TOKEN", tokenOf("admin"),
                "FRESHET_AUTH_TOKENS_DASHBOARD_TOKEN", tokenOf("reader"),
                "FRESHET_AUTH_TOKENS_DASHBOARD_READ", "revenue");

        try (Workspace workspace = new Workspace()) {
            Api api = workspace.serve(Workspace.freePort(), tokens).awaitReady().api();

            assertThat(api.get("/v1/openapi.json").ok()).isEqualTo(document);
            SoftAssertions.assertSoftly(softly ->
                    Example.all().forEach(example -> check(example, send(example, api), softly)));
        }
    }

    private Api.Response send(Example example, Api api) {
        Route route = example.route(document);
        List<String> headers = new ArrayList<>(List.of("Accept", example.accept()));
        if (!example.token().equals("none")) {
            headers.addAll(List.of("Authorization", "Bearer " + tokenOf(example.token())));
        }
        StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
        example.parameters().forEachEntry((name, value) -> {
            String place = route.parameter(name).get("in").asString();
            if (place.equals("header")) {
                headers.addAll(List.of(name, value.asString()));
            } else if (place.equals("query")) {
                (value.isArray() ? value.valueStream() : Stream.of(value))
                        .forEach(item -> query.add(name + "=" + URLEncoder.encode(actual(item.asString()), UTF_8)));
            }
        });
        JsonNode body = example.request().deepCopy();
        // A busy machine may need longer than the default.
        if (route.takes(TIMEOUT)) {
            query.add(TIMEOUT + "=" + PATIENCE.toSeconds());
        } else if (body.has("sql")) {
            ((ObjectNode) body).put(TIMEOUT, PATIENCE.toSeconds());
        }
        String path =
                route.path().replace("{name}", example.parameters().path("name").asString(""));
        return api.call(route.method(), path + query, actual(body.toString()), headers.toArray(String[]::new));
    }

    private void check(Example example, Api.Response answer, SoftAssertions softly) {
        String which = example.route(document).id() + ": " + example.title();
        JsonNode shown = example.response();
        softly.assertThat(answer.status()).as(which).isEqualTo(example.status());
        softly.assertThat(answer.headers().firstValue("Content-Type")).as(which).contains(example.answerType());
        softly.assertThat(lasting(answer.body()))
                .as(which)
                .isEqualTo(lasting(shown.isString() ? shown.asString() : shown.toString()));
        Set<String> described = Set.copyOf(example.route(document)
                .response(example.status(), document)
                .path("headers")
                .propertyNames());
        for (String header : List.of("ETag", "Location", "WWW-Authenticate")) {
            softly.assertThat(answer.headers().firstValue(header).isPresent())
                    .as(which + ": " + header)
                    .isEqualTo(described.contains(header));
        }
        Matcher time = TIME.matcher(answer.body());
        if (time.find()) {
            lastTime = time.group(1);
        }
    }

    private String actual(String text) {
        return text.replace(EXAMPLE_TIME, lastTime).replace(EXAMPLE_URL, shop.url());
    }

    /** An answer's lines, without what differs from run to run. */
    private static List<JsonNode> lasting(String answer) {
        return answer.replaceAll("\\b\\d{16}\\b", EXAMPLE_TIME)
                .replaceAll("postgresql://[^\"]*", EXAMPLE_URL)
                .replaceAll("\"next\":\"[^\"]*", "\"next\":\"")
                .lines()
                .map(JsonMapper.shared()::readTree)
                .toList();
    }

    private static String tokenOf(String role) {
        return role + "-0123456789abcdef";
    }
}
