package dev.freshet.service.api;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.service.problem.Problem;
import dev.freshet.service.security.Peers;
import dev.freshet.service.settings.Role;
import dev.freshet.service.settings.Settings;
import io.netty.handler.ssl.NotSslRecordException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.stream.Collectors;
import javax.net.ssl.SSLHandshakeException;
import org.springframework.http.MediaType;
import org.springframework.http.client.ReactorResourceFactory;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.web.reactive.function.client.ClientResponse;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.client.support.WebClientAdapter;
import org.springframework.web.service.invoker.HttpServiceProxyFactory;
import reactor.core.publisher.Mono;

/** Reaches services that run in other processes. Every failure of a call is a {@link FreshetException}. */
public final class ServiceClients {
    private static final int LARGEST_ANSWER_BYTES = 64 << 20;

    private final Settings settings;
    private final ReactorResourceFactory resources;
    private final Peers peers;

    public ServiceClients(Settings settings, ReactorResourceFactory resources, Peers peers) {
        this.settings = settings;
        this.resources = resources;
        this.peers = peers;
    }

    /** A proxy for a service's interface. It waits as long as its caller does, so callers set their own timeouts. */
    public <T> T connect(Class<T> api, Role service) {
        return HttpServiceProxyFactory.builderFor(WebClientAdapter.create(webClient(service)))
                .build()
                .createClient(api);
    }

    /** A client for a service's other routes. */
    public WebClient webClient(Role service) {
        return WebClient.builder()
                .baseUrl(settings.urlOf(service).toString())
                .clientConnector(new ReactorClientHttpConnector(resources, peers::tune))
                .defaultRequest(request -> request.headers(peers::sign))
                .codecs(codecs -> codecs.defaultCodecs().maxInMemorySize(LARGEST_ANSWER_BYTES))
                .filter((request, next) -> next.exchange(request)
                        .flatMap(response -> check(service, response))
                        .onErrorMap(failure -> unavailable(service, failure)))
                .build();
    }

    /** What the user is told when a call to a service fails without an answer. */
    public FreshetException unavailable(Role service, Throwable failure) {
        if (failure instanceof FreshetException explained) {
            return explained;
        }
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SSLHandshakeException || cause instanceof NotSslRecordException) {
                return new FreshetException(
                                ErrorCode.SERVICE_UNAVAILABLE,
                                "the TLS handshake with " + describe(service) + " failed",
                                failure)
                        .withHint("It needs a certificate for that host, from an authority in freshet.tls.ca.");
            }
        }
        if (neverConnected(failure)) {
            return new FreshetException(
                            ErrorCode.SERVICE_UNAVAILABLE, describe(service) + " cannot be reached", failure)
                    .withHint("Start it, or set freshet." + service + "-url to where it runs.");
        }
        return new FreshetException(
                ErrorCode.SERVICE_UNAVAILABLE,
                describe(service) + " stopped before it answered, so the request may or may not have taken effect",
                failure);
    }

    private Mono<ClientResponse> check(Role service, ClientResponse response) {
        if (response.statusCode().is2xxSuccessful()) {
            return Mono.just(response.mutate()
                    .body(body -> body.onErrorMap(failure -> unavailable(service, failure)))
                    .build());
        }
        Mono<FreshetException> problem = response.headers()
                        .contentType()
                        .filter(MediaType.APPLICATION_PROBLEM_JSON::isCompatibleWith)
                        .isPresent()
                ? response.bodyToMono(Problem.class).map(Problem::toException)
                : response.releaseBody().then(Mono.empty());
        return problem.switchIfEmpty(Mono.fromSupplier(() -> new FreshetException(
                        ErrorCode.SERVICE_UNAVAILABLE,
                        describe(service) + " answered with status "
                                + response.statusCode().value())))
                .flatMap(Mono::error);
    }

    private String describe(Role service) {
        return "the " + service + " service at "
                + settings.urlsOf(service).stream().map(URI::toString).collect(Collectors.joining(" or "));
    }

    /** Whether a call failed before any of it was sent. */
    public static boolean neverConnected(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof ConnectException
                    || cause instanceof NoRouteToHostException
                    || cause instanceof UnknownHostException) {
                return true;
            }
        }
        return false;
    }
}
