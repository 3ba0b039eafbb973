package dev.freshet.catalog.rest;

import dev.freshet.catalog.run.CatalogService;
import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.service.api.Timeouts;
import dev.freshet.service.security.Caller;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.http.HttpMethod;
import org.springframework.http.server.reactive.ServerHttpRequest;

/** A request's query parameters. An unknown one is refused, since a misspelled {@code dryRun} would make a change. */
final class Parameters {
    static final String DRY_RUN = "dryRun";
    static final String TIMEOUT = "timeoutSeconds";
    static final String CASCADE = "cascade";

    private final Map<String, List<String>> values;
    private final String who;

    private Parameters(ServerHttpRequest request, List<String> known) {
        who = Caller.of(request).name();
        values = request.getQueryParams();
        values.forEach((name, given) -> {
            if (!known.contains(name)) {
                throw invalid(name, "is unknown")
                        .withHint(
                                known.isEmpty()
                                        ? "This route takes none."
                                        : "This route takes " + String.join(", ", known) + ".");
            }
            if (given.size() != 1 || given.get(0) == null) {
                throw invalid(name, "must have one value");
            }
        });
    }

    static Parameters ofRead(ServerHttpRequest request) {
        return new Parameters(request, List.of());
    }

    static Parameters ofWrite(ServerHttpRequest request) {
        return new Parameters(
                request,
                HttpMethod.DELETE.equals(request.getMethod())
                        ? List.of(DRY_RUN, TIMEOUT, CASCADE)
                        : List.of(DRY_RUN, TIMEOUT));
    }

    CatalogService.Terms terms() {
        Duration timeout;
        try {
            timeout = value(TIMEOUT)
                    .map(seconds -> Timeouts.duration(TIMEOUT, new BigDecimal(seconds).doubleValue()))
                    .orElse(Timeouts.DEFAULT);
        } catch (NumberFormatException e) {
            throw invalid(TIMEOUT, "must be a number");
        }
        return new CatalogService.Terms(flag(DRY_RUN), timeout, who);
    }

    boolean flag(String name) {
        return switch (value(name).orElse("false")) {
            case "true" -> true;
            case "false" -> false;
            default -> throw invalid(name, "must be true or false");
        };
    }

    private Optional<String> value(String name) {
        return Optional.ofNullable(values.get(name)).map(given -> given.get(0));
    }

    private static FreshetException invalid(String name, String complaint) {
        return new FreshetException(ErrorCode.INVALID_PARAMETER, "the parameter \"" + name + "\" " + complaint);
    }
}
