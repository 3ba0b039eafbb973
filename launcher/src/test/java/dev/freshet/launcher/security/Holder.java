package dev.freshet.launcher.security;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.FreshetProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** A client with one token, or with none. */
record Holder(HttpClient http, String url, @Nullable String token) {
    Holder with(@Nullable String other) {
        return new Holder(http, url, other);
    }

    Api.Response get(String path, String... headers) {
        return call("GET", path, "", headers);
    }

    Api.Response sql(String sql, Object... fieldsAndValues) {
        Map<Object, Object> body = new HashMap<>(Map.of("sql", sql, "format", "text", "timeoutSeconds", 120));
        for (int index = 0; index < fieldsAndValues.length; index += 2) {
            body.put(fieldsAndValues[index], fieldsAndValues[index + 1]);
        }
        return call("POST", "/v1/sql", JsonMapper.shared().writeValueAsString(body));
    }

    /** The rows of a query that must succeed, as a list prints them. */
    String rows(String query) {
        return Api.rowsOf(sql(query).ok()).toString();
    }

    Api.Response call(String method, String path, String json, String... headers) {
        HttpResponse<String> response = send(method, path, json, HttpResponse.BodyHandlers.ofString(), headers);
        return new Api.Response(response.statusCode(), response.body(), response.headers());
    }

    /** A feed's lines, as they come. */
    Stream<String> follow(String path) {
        HttpResponse<Stream<String>> response = send("GET", path, "", HttpResponse.BodyHandlers.ofLines());
        assertThat(response.statusCode()).isEqualTo(200);
        return response.body();
    }

    private <T> HttpResponse<T> send(
            String method, String path, String json, HttpResponse.BodyHandler<T> reader, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + path))
                .version(HttpClient.Version.HTTP_1_1)
                .timeout(FreshetProcess.PATIENCE)
                .header("Content-Type", "application/json")
                .method(method, HttpRequest.BodyPublishers.ofString(json));
        if (token != null) {
            request.header("Authorization", "Bearer " + token);
        }
        try {
            return http.send((headers.length == 0 ? request : request.headers(headers)).build(), reader);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
