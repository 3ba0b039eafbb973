package dev.freshet.launcher.client;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.Reader;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** Talks to a server. Every failure is a {@link FreshetException}, and no SQL is ever sent twice. */
public final class Client {
    private static final int CONNECT_TIMEOUT_MILLIS = 10_000;

    private final String url;

    public Client(String url) {
        this.url = (url.contains("://") ? url : "http://" + url).replaceFirst("/+$", "");
        URI endpoint;
        try {
            endpoint = new URI(this.url);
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

    /** Opens a stream of JSON lines. It counts as lost once it has been silent for {@code patience}. */
    Lines stream(String path, Duration patience) {
        HttpURLConnection connection = connect(path, get -> {
            get.setRequestProperty("Accept", "application/x-ndjson");
            get.setReadTimeout((int) Math.min(patience.toMillis(), Integer.MAX_VALUE));
        });
        try {
            return new Lines(connection, new InputStreamReader(answer(connection), StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw lost(e);
        }
    }

    /** An answer that is read as it comes. */
    final class Lines implements AutoCloseable {
        private final HttpURLConnection connection;
        private final BufferedReader reader;

        private Lines(HttpURLConnection connection, Reader body) {
            this.connection = connection;
            this.reader = new BufferedReader(body);
        }

        /** Null if the server has ended the answer in good order. */
        @Nullable
        String next() {
            try {
                return reader.readLine();
            } catch (IOException e) {
                throw lost(e);
            }
        }

        @Override
        public void close() {
            connection.disconnect();
        }
    }

    private String post(String sql, Map<String, Object> options, String format) {
        Map<String, Object> request = new HashMap<>(options);
        request.put("sql", sql);
        request.put("format", format);
        byte[] body = Json.write(request);
        HttpURLConnection connection = connect("/v1/sql", post -> {
            post.setRequestProperty("Content-Type", "application/json");
            post.setRequestProperty("Accept", "application/json");
            post.setDoOutput(true);
            // Streaming also turns off this class's silent second attempt.
            post.setFixedLengthStreamingMode(body.length);
        });
        try {
            try (OutputStream out = connection.getOutputStream()) {
                out.write(body);
            }
            try (InputStream in = answer(connection)) {
                return new String(in.readAllBytes(), StandardCharsets.UTF_8);
            }
        } catch (IOException e) {
            throw lost(e);
        }
    }

    /** The body of a success. */
    private InputStream answer(HttpURLConnection connection) throws IOException {
        int status = connection.getResponseCode();
        if (!String.valueOf(connection.getContentType()).contains("json")) {
            throw notFreshet();
        }
        if (status == HttpURLConnection.HTTP_OK) {
            return connection.getInputStream();
        }
        try (InputStream in = connection.getErrorStream()) {
            throw refusal(parse(in == null ? "" : new String(in.readAllBytes(), StandardCharsets.UTF_8)));
        }
    }

    private HttpURLConnection connect(String path, Consumer<HttpURLConnection> setUp) {
        try {
            // java.net.http would spend a third of a second setting up TLS that is seldom used.
            HttpURLConnection connection =
                    (HttpURLConnection) URI.create(url + path).toURL().openConnection();
            connection.setConnectTimeout(CONNECT_TIMEOUT_MILLIS);
            connection.setInstanceFollowRedirects(false);
            setUp.accept(connection);
            connection.connect();
            return connection;
        } catch (IOException e) {
            String reason = e instanceof UnknownHostException ? "unknown host" : e.getMessage();
            throw new FreshetException(
                            ErrorCode.SERVICE_UNAVAILABLE, "no server answers at " + url + " (" + reason + ")", e)
                    .withHint("Start one with 'freshet serve', or give its address with --url.");
        }
    }

    Json parse(String answer) {
        try {
            return Json.parse(answer);
        } catch (JacksonException e) {
            throw notFreshet();
        }
    }

    FreshetException refusal(Json problem) {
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

    private FreshetException lost(IOException cause) {
        return new FreshetException(
                ErrorCode.SERVICE_UNAVAILABLE,
                "the connection to " + url + " was lost before the whole answer came",
                cause);
    }

    private FreshetException notFreshet() {
        return new FreshetException(ErrorCode.SERVICE_UNAVAILABLE, "what answers at " + url + " is not Freshet")
                .withHint("Give the server's address with --url.");
    }

    private static FreshetException badUrl() {
        return new FreshetException(ErrorCode.INVALID_PARAMETER, "--url must have the form http://host:port");
    }
}
