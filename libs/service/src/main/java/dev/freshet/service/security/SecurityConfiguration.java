package dev.freshet.service.security;

import dev.freshet.service.secret.SecretCipher;
import dev.freshet.service.settings.Role;
import dev.freshet.service.settings.Settings;
import java.time.Clock;
import java.util.function.Function;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.client.ReactorResourceFactory;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.web.cors.CorsConfiguration;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.server.WebFilter;
import reactor.core.publisher.Mono;

/** Guards the port of every role. While authentication is off, none of Spring Security's objects is made. */
@Configuration(proxyBeanMethods = false)
public class SecurityConfiguration {
    @Bean
    Peers peers(Role role, Settings settings, SecuritySettings security, Clock clock) {
        return new Peers(
                role != Role.ALL && security.requiresTokens(settings)
                        ? new Passes(SecretCipher.of(settings).deriveKey("passes"), clock)
                        : null,
                security.tls());
    }

    @Bean
    BrowserFilter securityFilter(
            Role role,
            Settings settings,
            SecuritySettings security,
            Peers peers,
            ReactorResourceFactory resources,
            Clock clock) {
        CorsConfiguration sites = new CorsConfiguration();
        if (role.isPublic()) {
            security.cors().origins().forEach(sites::addAllowedOrigin);
        }
        WebFilter admission = security.requiresTokens(settings)
                ? new TokenFilter(role, peers, clients(security, peers, resources, clock))
                : new LocalClientFilter(role, sites);
        return new BrowserFilter(sites, admission);
    }

    private static Function<String, Mono<Caller>> clients(
            SecuritySettings security, Peers peers, ReactorResourceFactory resources, Clock clock) {
        ConfiguredTokens configured = ConfiguredTokens.of(security);
        SecuritySettings.Oidc oidc = security.auth().oidc();
        if (oidc == null) {
            return token -> Mono.justOrEmpty(configured.holderOf(token));
        }
        // Keys are fetched minutes apart, by when the issuer may have closed an idle connection.
        WebClient http = WebClient.builder()
                .clientConnector(new ReactorClientHttpConnector(
                        resources, client -> peers.tune(client).keepAlive(false)))
                .build();
        IssuedTokens issued = new IssuedTokens(oidc, http, clock);
        return token -> configured.holderOf(token).map(Mono::just).orElseGet(() -> issued.holderOf(token));
    }
}
