package dev.freshet.launcher.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.testkit.ResultColumn;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.mysql.MysqlDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A user of the HTTP interface on a loopback port. */
public final class Api {
    private static final JsonMapper JSON = JsonMapper.shared();
    private static final int TIMEOUT_SECONDS = 120;

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final int port;

    public Api(int port) {
        this.port = port;
    }

    /** An answer of any status. */
    public record Response(int status, String body, HttpHeaders headers) {
        public JsonNode json() {
            return JSON.readTree(body);
        }

        /** The body of an answer that must be a success. */
        public JsonNode ok() {
            assertThat(status).as(body).isEqualTo(200);
            return json();
        }
    }

    public int port() {
        return port;
    }

    /** A time at which a relation has all that upstream has committed. */
    public long caughtUp(String relation) {
        return post("SELECT count(*) FROM " + relation, Map.of("consistency", "upstream"))
                .ok()
                .get("time")
                .asLong();
    }

    public String url() {
        return "http://127.0.0.1:" + port;
    }

    public Response get(String path) {
        return send(HttpRequest.newBuilder(URI.create(url() + path)));
    }

    /** Posts SQL with further fields, such as {@code params}. Values come as text unless they say otherwise. */
    public Response post(String sql, Map<String, ?> fields) {
        Map<String, Object> request =
                new HashMap<>(Map.of("sql", sql, "format", "text", "timeoutSeconds", TIMEOUT_SECONDS));
        request.putAll(fields);
        return send(HttpRequest.newBuilder(URI.create(url() + "/v1/sql"))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(JSON.writeValueAsString(request))));
    }

    /** Sends JSON, with further headers as names and values in turn. */
    public Response call(String method, String path, String json, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url() + path))
                .header("Content-Type", "application/json")
                .method(method, HttpRequest.BodyPublishers.ofString(json));
        return send(headers.length == 0 ? request : request.headers(headers));
    }

    /** Runs SQL that must succeed. */
    public JsonNode sql(String sql) {
        return post(sql, Map.of()).ok();
    }

    public List<List<String>> rows(String query, Map<String, ?> fields) {
        return rowsOf(post(query, fields).ok());
    }

    /** Makes a source of all the database's tables, which keep their schemas and names. */
    public void follow(String source, TestDatabase upstream) {
        sql("CREATE SOURCE " + source + " FROM POSTGRES '" + upstream.url() + "' FOR ALL TABLES");
    }

    /** Pauses a source, and waits until it has stopped reading. */
    public void pause(String source) {
        sql("ALTER SOURCE " + source + " PAUSE");
        await().atMost(FreshetProcess.PATIENCE)
                .until(() -> rows("SELECT status FROM freshet.sources WHERE name = '" + source + "'", Map.of())
                        .equals(List.of(List.of("paused"))));
    }

    public void assertSame(TestDatabase upstream, String query) {
        assertSame(upstream, query, query);
    }

    /** Once upstream's commits have arrived, both answers must have the same names, types and rows, in any order. */
    public void assertSame(TestDatabase upstream, String query, String upstreamQuery) {
        JsonNode answer = post(query, Map.of("consistency", "upstream")).ok();
        List<ResultColumn> columns = answer.get("columns")
                .valueStream()
                .map(column -> new ResultColumn(
                        column.get("name").asString(), column.get("type").asString()))
                .toList();
        assertThat(columns).as(query).isEqualTo(upstream.columns(upstreamQuery));
        assertThat(sorted(rowsOf(answer))).as(query).isEqualTo(sorted(upstream.rows(upstreamQuery)));
    }

    /** Once upstream's commits have arrived, both answers must have the same text, in any order. */
    public void assertSame(MysqlDatabase upstream, String query, String upstreamQuery) {
        assertThat(sorted(rows(query, Map.of("consistency", "upstream"))))
                .as(query)
                .isEqualTo(sorted(upstream.rows(upstreamQuery)));
    }

    public boolean isReady() {
        try {
            return get("/actuator/health/readiness").status() == 200;
        } catch (UncheckedIOException notListening) {
            return false;
        }
    }

    private Response send(HttpRequest.Builder request) {
        try {
            HttpResponse<String> response =
                    http.send(request.timeout(FreshetProcess.PATIENCE).build(), HttpResponse.BodyHandlers.ofString());
            return new Response(response.statusCode(), response.body(), response.headers());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    public static List<List<String>> rowsOf(JsonNode answer) {
        return answer.get("rows")
                .valueStream()
                .map(row -> row.valueStream()
                        .map(value -> value.isNull() ? null : value.stringValue())
                        .toList())
                .toList();
    }

    private static List<List<String>> sorted(List<List<String>> rows) {
        return rows.stream()
                .sorted(Comparator.comparing(JSON::writeValueAsString))
                .toList();
    }
}
