package dev.freshet.service.security;

import static org.springframework.http.HttpMethod.GET;
import static org.springframework.http.HttpMethod.HEAD;
import static org.springframework.http.HttpMethod.POST;

import dev.freshet.service.security.Caller.Kind;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.http.HttpMethod;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;

/** Who may use which route. One that is not listed is for admins. Paths are matched just as the controllers' are. */
final class RouteRules {
    private record Routes(Set<HttpMethod> methods, List<PathPattern> paths) {
        Routes(Set<HttpMethod> methods, String... paths) {
            this(
                    methods,
                    Stream.of(paths)
                            .map(PathPatternParser.defaultInstance::parse)
                            .toList());
        }

        boolean contain(ServerHttpRequest request) {
            return methods.contains(request.getMethod())
                    && paths.stream()
                            .anyMatch(path -> path.matches(request.getPath().pathWithinApplication()));
        }
    }

    private static final Set<HttpMethod> READING = Set.of(GET, HEAD);

    private static final Routes OPEN = new Routes(
            READING, "/actuator/health/**", "/v1/openapi.json", "/", "/console/**", "/docs/**", "/favicon.ico");
    private static final Routes METRICS = new Routes(READING, "/actuator/prometheus");
    private static final Routes RELATIONS =
            new Routes(READING, "/v1/relations/{name}/rows", "/v1/relations/{name}/changes");
    private static final Routes SQL = new Routes(Set.of(POST), "/v1/sql");
    private static final Routes INTERNAL = new Routes(Set.of(HttpMethod.values()), "/internal/**");

    private RouteRules() {}

    static boolean needsNoToken(ServerHttpRequest request) {
        return OPEN.contain(request);
    }

    static boolean isMetrics(ServerHttpRequest request) {
        return METRICS.contain(request);
    }

    static boolean allow(Kind caller, ServerHttpRequest request) {
        return switch (caller) {
            case ADMIN -> !INTERNAL.contain(request);
            case READER -> SQL.contain(request) || RELATIONS.contain(request);
            case MONITOR -> METRICS.contain(request);
            case SERVICE -> INTERNAL.contain(request);
        };
    }
}
