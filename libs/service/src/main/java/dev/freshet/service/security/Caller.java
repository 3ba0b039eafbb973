package dev.freshet.service.security;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.springframework.http.server.reactive.ServerHttpRequest;

/**
 * Whoever made a request.
 *
 * @param name what the command log calls them
 * @param expires when their token stops being accepted, if it ever does
 */
public record Caller(
        String name, Kind kind, Grants grants, @Nullable Instant expires) {
    /** Every client, while authentication is off. */
    public static final Caller ANONYMOUS = new Caller("anonymous", Kind.ADMIN, Grants.ALL, null);

    /** Whoever uses a route that needs no token, while authentication is on. */
    static final Caller NOBODY = new Caller("anonymous", Kind.READER, Grants.NONE, null);

    static final Caller SERVICE = new Caller("service", Kind.SERVICE, Grants.NONE, null);

    private static final String ATTRIBUTE = Caller.class.getName();

    public enum Kind {
        ADMIN,
        READER,
        /** A metrics scraper. */
        MONITOR,
        /** One of Freshet's own services, on its own behalf. */
        SERVICE
    }

    /** Every request that has passed the first filter has one. */
    public static Caller of(ServerHttpRequest request) {
        if (request.getAttributes().get(ATTRIBUTE) instanceof Caller caller) {
            return caller;
        }
        throw new IllegalStateException("the request has not been authenticated");
    }

    /** Fails unless this is an admin. The action is named in the refusal, such as "change a definition". */
    public void requireAdmin(String action) {
        if (kind != Kind.ADMIN) {
            throw new FreshetException(ErrorCode.FORBIDDEN, "only an admin may " + action);
        }
    }

    void attachTo(ServerHttpRequest request) {
        request.getAttributes().put(ATTRIBUTE, this);
    }
}
