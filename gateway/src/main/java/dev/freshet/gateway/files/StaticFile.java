package dev.freshet.gateway.files;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Objects;
import org.springframework.core.io.Resource;
import org.springframework.http.CacheControl;
import org.springframework.http.HttpMethod;
import org.springframework.http.MediaType;
import org.springframework.util.DigestUtils;
import org.springframework.util.StringUtils;
import org.springframework.web.reactive.function.server.RequestPredicates;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerResponse;

/** A route to one file. It is read at start-up, so a request touches no disk and can name nothing else. */
public final class StaticFile {
    private static final Map<String, MediaType> TYPES = Map.of(
            "html", new MediaType("text", "html", StandardCharsets.UTF_8),
            "css", new MediaType("text", "css", StandardCharsets.UTF_8),
            "js", new MediaType("text", "javascript", StandardCharsets.UTF_8),
            "json", MediaType.APPLICATION_JSON,
            "svg", new MediaType("image", "svg+xml"));

    private StaticFile() {}

    /** Whether it is of a type that can be served, as a folder is not. */
    public static boolean isServable(Resource file) {
        return TYPES.containsKey(extension(file));
    }

    /** Serves a file at a path, under a {@code Content-Security-Policy}. */
    public static RouterFunction<ServerResponse> route(String path, Resource file, String policy) throws IOException {
        MediaType type = Objects.requireNonNull(TYPES.get(extension(file)), file::getDescription);
        byte[] bytes = file.getContentAsByteArray();
        String etag = DigestUtils.md5DigestAsHex(bytes);
        return RouterFunctions.route(
                RequestPredicates.methods(HttpMethod.GET, HttpMethod.HEAD).and(RequestPredicates.path(path)),
                request -> ServerResponse.ok()
                        .contentType(type)
                        .eTag(etag)
                        .cacheControl(CacheControl.noCache())
                        .header("Content-Security-Policy", policy)
                        .header("X-Content-Type-Options", "nosniff")
                        .header("Referrer-Policy", "same-origin")
                        .bodyValue(bytes));
    }

    private static String extension(Resource file) {
        return String.valueOf(StringUtils.getFilenameExtension(file.getFilename()));
    }
}
