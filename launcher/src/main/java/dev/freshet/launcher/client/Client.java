package dev.freshet.launcher.client;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.launcher.console.JsonLine;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.io.Reader;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** Talks to a server. Every failure is a {@link FreshetException}, and SQL is sent again only after a 429. */
public final class Client {
    private static final int CONNECT_TIMEOUT_MILLIS = 10_000;
    private static final int LOOK_UP_TIMEOUT_MILLIS = 10_000;
    private static final int DEFAULT_TIMEOUT_SECONDS = 30;
    private static final Duration RETRY_AFTER = Duration.ofSeconds(1);
    private static final String SQL = "/v1/sql";

    private final String url;
    private final @Nullable String token;
    private final @Nullable SSLSocketFactory sockets;
    private final Set<HttpURLConnection> unanswered = ConcurrentHashMap.newKeySet();
    private volatile boolean everAnswered;

    public Client(String url) {
        this(url, null, null);
    }

    /** With {@code authorities}, a PEM file of the only certificates to trust, an address alone means https. */
    Client(String url, @Nullable String token, @Nullable Path authorities) {
        String scheme = authorities == null ? "http://" : "https://";
        this.url = (url.contains("://") ? url : scheme + url).replaceFirst("/+$", "");
        this.token = token == null || token.isBlank() ? null : token.strip();
        this.sockets = authorities == null ? null : Trust.only(authorities);
        if (this.token != null && !this.token.matches("\\p{Graph}+")) {
            throw new FreshetException(ErrorCode.INVALID_PARAMETER, "a token must be printable ASCII, with no spaces");
        }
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
        return Answer.of(parse(postUntilAdmitted(sql, options, "text")));
    }

    /** Runs a query of the command line's own, for which nobody should be kept waiting long. */
    Answer lookUp(String query) {
        return Answer.of(parse(post(query, Map.of(), "text", LOOK_UP_TIMEOUT_MILLIS)));
    }

    /** Fails the SQL requests of other threads, and the server stops their work. */
    void cancel() {
        unanswered.forEach(HttpURLConnection::disconnect);
    }

    /** The answer exactly as the server wrote it. */
    String runForJson(String sql, Map<String, Object> options) {
        return postUntilAdmitted(sql, options, "json").strip();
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

    /** A busy server has done nothing with the request, so it is asked again for as long as the request's timeout. */
    private String postUntilAdmitted(String sql, Map<String, Object> options, String format) {
        int timeoutSeconds = (Integer) options.getOrDefault("timeoutSeconds", DEFAULT_TIMEOUT_SECONDS);
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(timeoutSeconds);
        while (true) {
            try {
                return post(sql, options, format, 0);
            } catch (FreshetException refusal) {
                if (refusal.code() != ErrorCode.TOO_BUSY || System.nanoTime() - deadline >= 0) {
                    throw refusal;
                }
                try {
                    Thread.sleep(RETRY_AFTER.toMillis());
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                    throw refusal;
                }
            }
        }
    }

    private String post(String sql, Map<String, Object> options, String format, int timeoutMillis) {
        JsonLine request = new JsonLine().with("sql", sql).with("format", format);
        options.forEach(request::with);
        byte[] body = request.toString().getBytes(StandardCharsets.UTF_8);
        HttpURLConnection connection = connect(SQL, post -> {
            post.setRequestProperty("Content-Type", "application/json");
            post.setRequestProperty("Accept", "application/json");
            post.setReadTimeout(timeoutMillis);
            post.setDoOutput(true);
            // Streaming also turns off this class's silent second attempt.
            post.setFixedLengthStreamingMode(body.length);
        });
        unanswered.add(connection);
        try {
            if (Thread.currentThread().isInterrupted()) {
                connection.disconnect();
                throw new InterruptedIOException();
            }
            try (OutputStream out = connection.getOutputStream()) {
                out.write(body);
            }
            if (connection.getResponseCode() == HttpURLConnection.HTTP_UNAUTHORIZED) {
                // That class drops this answer's body when it streams. The token alone gets the same one.
                throw problem(connect(SQL, get -> get.setReadTimeout(LOOK_UP_TIMEOUT_MILLIS)));
            }
            try (InputStream in = answer(connection)) {
                return new String(in.readAllBytes(), StandardCharsets.UTF_8);
            }
        } catch (IOException e) {
            throw lost(e);
        } finally {
            unanswered.remove(connection);
        }
    }

    /** The body of a success. */
    private InputStream answer(HttpURLConnection connection) throws IOException {
        if (connection.getResponseCode() != HttpURLConnection.HTTP_OK) {
            throw problem(connection);
        }
        if (!String.valueOf(connection.getContentType()).contains("json")) {
            throw notFreshet();
        }
        everAnswered = true;
        return connection.getInputStream();
    }

    private FreshetException problem(HttpURLConnection connection) throws IOException {
        int status = connection.getResponseCode();
        try (InputStream in = connection.getErrorStream()) {
            FreshetException refusal =
                    refusal(parse(in == null ? "" : new String(in.readAllBytes(), StandardCharsets.UTF_8)));
            return status == HttpURLConnection.HTTP_UNAUTHORIZED
                    ? refusal.withHint("Give a valid token in FRESHET_TOKEN, or with --token.")
                    : refusal;
        }
    }

    private HttpURLConnection connect(String path, Consumer<HttpURLConnection> setUp) {
        try {
            // java.net.http would spend a third of a second setting up TLS that is seldom used.
            HttpURLConnection connection =
                    (HttpURLConnection) URI.create(url + path).toURL().openConnection();
            connection.setConnectTimeout(CONNECT_TIMEOUT_MILLIS);
            connection.setInstanceFollowRedirects(false);
            if (token != null) {
                connection.setRequestProperty("Authorization", "Bearer " + token);
            }
            if (sockets != null && connection instanceof HttpsURLConnection secure) {
                secure.setSSLSocketFactory(sockets);
            }
            setUp.accept(connection);
            connection.connect();
            return connection;
        } catch (SSLException e) {
            throw insecure(e);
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

    private FreshetException insecure(SSLException failure) {
        Throwable cause = failure.getCause();
        if (!(cause instanceof CertificateException)) {
            String detail = "no TLS connection to " + url + " could be made (" + failure.getMessage() + ")";
            return new FreshetException(ErrorCode.SERVICE_UNAVAILABLE, detail, failure)
                    .withHint("If the server does not use TLS, write http:// in --url.");
        }
        while (cause.getCause() != null) {
            cause = cause.getCause();
        }
        String detail = "the certificate of " + url + " is not trusted (" + cause.getMessage() + ")";
        return new FreshetException(ErrorCode.SERVICE_UNAVAILABLE, detail, failure)
                .withHint("Give its authority's certificate with --tls-ca, and use a host name that it lists.");
    }

    private FreshetException lost(IOException cause) {
        FreshetException lost = new FreshetException(
                ErrorCode.SERVICE_UNAVAILABLE,
                "the connection to " + url + " was lost before the whole answer came",
                cause);
        return everAnswered || url.startsWith("https")
                ? lost
                : lost.withHint("If the server uses TLS, write https:// in --url.");
    }

    private FreshetException notFreshet() {
        return new FreshetException(ErrorCode.SERVICE_UNAVAILABLE, "what answers at " + url + " is not Freshet")
                .withHint("Give the server's address with --url.");
    }

    private static FreshetException badUrl() {
        return new FreshetException(ErrorCode.INVALID_PARAMETER, "--url must have the form http://host:port");
    }
}
