package dev.freshet.service.settings;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import io.netty.util.NetUtil;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * The {@code freshet.*} properties, each of which is also a {@code FRESHET_*} variable.
 *
 * @param store a {@code postgresql://} URL, which every role but the gateway needs
 * @param port 0 for any free port
 * @param secretKey what secrets are encrypted under; without it, the file {@code secret.key} in {@code dataDir}
 * @param secretsDir the folder that {@code CREATE SECRET ... FROM FILE} reads
 * @param plugins the folder of plugin jars
 * @param retain how far back a relation can be read
 * @param lease how long a process may be silent before another takes over its work
 */
public record Settings(
        @Nullable String store,
        @DefaultValue("freshet-data") String dataDir,
        @DefaultValue("127.0.0.1") String host,
        int port,
        @Nullable String secretKey,
        @Nullable String secretsDir,
        @Nullable String plugins,

        @DefaultValue("10m") @DurationUnit(ChronoUnit.SECONDS)
        Duration retain,

        @DefaultValue("15s") @DurationUnit(ChronoUnit.SECONDS)
        Duration lease,

        @Nullable URI catalogUrl,
        @Nullable URI ingestUrl,
        @DefaultValue List<URI> queryUrl,
        @Nullable URI transformUrl) {
    private static final int HIGHEST_PORT = 65_535;

    public Settings {
        if (!Loopback.isHost(host) && NetUtil.createInetAddressFromIpAddressString(host) == null) {
            throw invalid("freshet.host must be localhost or an IP address such as 127.0.0.1 or 0.0.0.0, not " + host);
        }
        if (port < 0 || port > HIGHEST_PORT) {
            throw invalid("freshet.port must be from 0 to " + HIGHEST_PORT + ", not " + port);
        }
        if (retain.isNegative()) {
            throw invalid("freshet.retain must not be negative");
        }
        if (lease.toSeconds() < 1) {
            throw invalid("freshet.lease must be at least 1s");
        }
        checkUrl("freshet.catalog-url", catalogUrl);
        checkUrl("freshet.ingest-url", ingestUrl);
        queryUrl.forEach(url -> checkUrl("freshet.query-url", url));
        checkUrl("freshet.transform-url", transformUrl);
    }

    public String requireStore() {
        if (store == null || store.isBlank()) {
            throw invalid("this service needs a store: set freshet.store to a postgresql:// URL");
        }
        return store;
    }

    public Path dataDirectory() {
        return Path.of(dataDir);
    }

    /** Where a service that runs apart is reached. */
    public URI urlOf(Role service) {
        URI configured = switch (service) {
            case CATALOG -> catalogUrl;
            case INGEST -> ingestUrl;
            case QUERY -> queryUrl.isEmpty() ? null : queryUrl.get(0);
            case TRANSFORM -> transformUrl;
            case ALL, GATEWAY -> throw new IllegalArgumentException("no service calls " + service);
        };
        return configured == null ? service.defaultUrl() : configured;
    }

    /** Every address of a service. Only the query service can have several. */
    public List<URI> urlsOf(Role service) {
        return service == Role.QUERY && !queryUrl.isEmpty() ? queryUrl : List.of(urlOf(service));
    }

    /** Leaves out the store's URL and the key, which are secret. */
    @Override
    public String toString() {
        return "settings for " + host + ":" + port;
    }

    static void checkUrl(String name, @Nullable URI url) {
        if (url != null
                && (!("http".equals(url.getScheme()) || "https".equals(url.getScheme()))
                        || url.getHost() == null
                        || url.getPort() > HIGHEST_PORT
                        || url.getUserInfo() != null
                        || url.getQuery() != null
                        || url.getFragment() != null)) {
            throw invalid(name + " must have the form http://host:port");
        }
    }

    private static FreshetException invalid(String detail) {
        return new FreshetException(ErrorCode.INVALID_PARAMETER, detail);
    }
}
