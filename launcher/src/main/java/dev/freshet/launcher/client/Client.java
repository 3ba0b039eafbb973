package dev.freshet.launcher.client;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import tools.jackson.core.JacksonException;

/** Sends SQL to a server. Every failure is a {@link FreshetException}, and no request is ever sent twice. */
public final class Client {
    private static final int CONNECT_TIMEOUT_MILLIS = 10_000;

    private final String url;
    private final URI endpoint;

    public Client(String url) {
        this.url = (url.contains("://") ? url : "http://" + url).replaceFirst("/+$", "");
        try {
            this.endpoint = new URI(this.url + "/v1/sql");
        } catch (URISyntaxException e) {
            throw badUrl();
        }
        if (!this.url.matches("https?://[^@?#]+") || endpoint.getHost() == null || endpoint.getPort() > 65_535) {
            throw badUrl();
        }
    }

    public Answer run(String sql) {
        return run(sql, Map.of());
    }

    /** The options are further fields of the request, such as {@code asOf}. */
    Answer run(String sql, Map<String, Object> options) {
        return Answer.of(parse(post(sql, options, "text")));
    }

    /** The answer exactly as the server wrote it. */
    String runForJson(String sql, Map<String, Object> options) {
        return post(sql, options, "json").strip();
    }

    private String post(String sql, Map<String, Object> options, String format) {
        Map<String, Object> request = new HashMap<>(options);
        request.put("sql", sql);
        request.put("format", format);
        byte[] body = Json.write(request);
        HttpURLConnection connection = connect(body.length);
        try {
            try (OutputStream out = connection.getOutputStream()) {
                out.write(body);
            }
            int status = connection.getResponseCode();
            if (!String.valueOf(connection.getContentType()).contains("json")) {
                throw notFreshet();
            }
            try (InputStream in = status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
                String answer = in == null ? "" : new String(in.readAllBytes(), StandardCharsets.UTF_8);
                if (status != HttpURLConnection.HTTP_OK) {
                    throw refusal(parse(answer));
                }
                return answer;
            }
        } catch (IOException e) {
            throw new FreshetException(
                    ErrorCode.SERVICE_UNAVAILABLE,
                    "the connection to " + url + " was lost before the whole answer came",
                    e);
        }
    }

    private HttpURLConnection connect(int bodyBytes) {
        try {
            // java.net.http would spend a third of a second setting up TLS that is seldom used.
            HttpURLConnection connection = (HttpURLConnection) endpoint.toURL().openConnection();
            connection.setConnectTimeout(CONNECT_TIMEOUT_MILLIS);
            connection.setInstanceFollowRedirects(false);
            connection.setRequestProperty("Content-Type", "application/json");
            connection.setRequestProperty("Accept", "application/json");
            connection.setDoOutput(true);
            // Streaming also turns off this class's silent second attempt.
            connection.setFixedLengthStreamingMode(bodyBytes);
            connection.connect();
            return connection;
        } catch (IOException e) {
            String reason = e instanceof UnknownHostException ? "unknown host" : e.getMessage();
            throw new FreshetException(
                            ErrorCode.SERVICE_UNAVAILABLE, "no server answers at " + url + " (" + reason + ")", e)
                    .withHint("Start one with 'freshet serve', or give its address with --url.");
        }
    }

    private Json parse(String answer) {
        try {
            return Json.parse(answer);
        } catch (JacksonException e) {
            throw notFreshet();
        }
    }

    private FreshetException refusal(Json problem) {
        String code = problem.get("code").text();
        String detail = problem.get("detail").text();
        String hint = problem.get("hint").text();
        String position = problem.get("position").text();
        if (code == null || detail == null) {
            return notFreshet();
        }
        FreshetException refusal = new FreshetException(ErrorCode.fromWireName(code), detail);
        refusal = hint == null ? refusal : refusal.withHint(hint);
        return position == null ? refusal : refusal.at(Integer.parseInt(position));
    }

    private FreshetException notFreshet() {
        return new FreshetException(ErrorCode.SERVICE_UNAVAILABLE, "what answers at " + url + " is not Freshet")
                .withHint("Give the server's address with --url.");
    }

    private static FreshetException badUrl() {
        return new FreshetException(ErrorCode.INVALID_PARAMETER, "--url must have the form http://host:port");
    }
}
