package dev.freshet.service.security;

import io.netty.channel.ChannelOption;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.resolver.DefaultAddressResolverGroup;
import java.security.GeneralSecurityException;
import java.util.Optional;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import reactor.netty.http.client.HttpClient;

/** How this process connects to others, and tells them who is calling. */
public final class Peers {
    private static final int CONNECT_TIMEOUT_MILLIS = 3_000;

    private final @Nullable Passes passes;
    private final @Nullable SslContext trust;

    /** @param passes null if this process vouches for nobody, as it asks nobody for a token or has no peers */
    Peers(@Nullable Passes passes, Tls tls) {
        this.passes = passes;
        try {
            trust = tls.ca() == null
                    ? null
                    : SslContextBuilder.forClient()
                            .trustManager(tls.authorities())
                            .build();
        } catch (SSLException | GeneralSecurityException e) {
            throw SecuritySettings.invalid("freshet.tls.ca cannot be used: " + e.getMessage());
        }
    }

    /**
     * Makes a client trust the configured authorities, give up connecting soon, and resolve names as the system does,
     * not by Netty's own DNS queries.
     */
    public HttpClient tune(HttpClient client) {
        HttpClient tuned = client.resolver(DefaultAddressResolverGroup.INSTANCE)
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_TIMEOUT_MILLIS);
        SslContext configured = trust;
        return configured == null ? tuned : tuned.secure(tls -> tls.sslContext(configured));
    }

    /** Makes a request one of this service's own. */
    public void sign(HttpHeaders headers) {
        vouchFor(Caller.SERVICE, headers);
    }

    /** Makes a client's request fit to pass on. Its token and its origin have been checked here, and go no further. */
    public void vouchFor(Caller caller, HttpHeaders headers) {
        headers.remove(HttpHeaders.ORIGIN);
        headers.remove(HttpHeaders.AUTHORIZATION);
        if (passes != null) {
            headers.setBearerAuth(passes.issue(caller));
        }
    }

    /** The caller for whom another process vouches with a token, if one does. */
    Optional<Caller> holderOf(String token) {
        return passes == null ? Optional.empty() : passes.holderOf(token);
    }
}
