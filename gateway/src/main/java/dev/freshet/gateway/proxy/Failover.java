package dev.freshet.gateway.proxy;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.service.api.ServiceClients;
import dev.freshet.service.run.Shutdown;
import dev.freshet.service.settings.Role;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import org.springframework.cloud.gateway.filter.GatewayFilter;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.cloud.gateway.filter.RouteToRequestUrlFilter;
import org.springframework.cloud.gateway.support.ServerWebExchangeUtils;
import org.springframework.core.Ordered;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.Connection;
import reactor.netty.channel.AbortedException;

/**
 * Sends a request to one of a service's replicas. A read goes to the next if that one hangs up or is stopping. A write
 * goes on only if no connection could be made, so it is never sent twice. Once an answer has begun, it stands.
 */
public final class Failover implements GatewayFilter, Ordered {
    /** Tries beyond one for each address, since an address may be that of a load balancer. */
    private static final int FURTHER_TRIES = 2;

    private static final Duration PAUSE = Duration.ofMillis(100);

    private final Role service;
    private final Rotation rotation;
    private final ServiceClients clients;
    private final Shutdown shutdown;

    public Failover(Role service, List<URI> replicas, ServiceClients clients, Shutdown shutdown) {
        this.service = service;
        this.rotation = new Rotation(replicas);
        this.clients = clients;
        this.shutdown = shutdown;
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, GatewayFilterChain chain) {
        return DataBufferUtils.join(exchange.getRequest().getBody())
                .map(Failover::drain)
                .defaultIfEmpty(new byte[0])
                .flatMap(body -> new Call(exchange, chain, body).attempt(0))
                .timeout(
                        shutdown.overdue(),
                        Mono.error(() -> new FreshetException(
                                ErrorCode.SERVICE_UNAVAILABLE,
                                "the gateway is stopping, so the request may or may not have taken effect")));
    }

    @Override
    public int getOrder() {
        return RouteToRequestUrlFilter.ROUTE_TO_URL_FILTER_ORDER + 1;
    }

    private static byte[] drain(DataBuffer buffer) {
        byte[] bytes = new byte[buffer.readableByteCount()];
        DataBufferUtils.release(buffer.read(bytes));
        return bytes;
    }

    /** One request, through all its tries. */
    private final class Call {
        private final ServerWebExchange exchange;
        private final GatewayFilterChain chain;
        private final byte[] body;
        private final List<URI> replicas = rotation.next();
        private final String target;

        Call(ServerWebExchange received, GatewayFilterChain chain, byte[] body) {
            this.chain = chain;
            this.body = body;
            URI url = received.getRequiredAttribute(ServerWebExchangeUtils.GATEWAY_REQUEST_URL_ATTR);
            target = url.getRawPath() + (url.getRawQuery() == null ? "" : "?" + url.getRawQuery());
            exchange = received.mutate()
                    .request(new ServerHttpRequestDecorator(received.getRequest()) {
                        @Override
                        public Flux<DataBuffer> getBody() {
                            return body.length == 0
                                    ? Flux.empty()
                                    : Mono.fromSupplier(() -> received.getResponse()
                                                    .bufferFactory()
                                                    .wrap(body))
                                            .flux();
                        }
                    })
                    .build();
        }

        /** The chain completes when the answer's headers have come. Its body is passed on afterwards. */
        Mono<Void> attempt(int number) {
            URI replica = replicas.get(number % replicas.size());
            boolean last = number + 1 == replicas.size() + FURTHER_TRIES;
            exchange.getAttributes()
                    .put(
                            ServerWebExchangeUtils.GATEWAY_REQUEST_URL_ATTR,
                            URI.create(replica.getScheme() + "://" + replica.getRawAuthority() + target));
            return chain.filter(exchange)
                    .then(Mono.fromSupplier(() -> !last && isTurnedAway() && isRead()))
                    .onErrorResume(
                            failure -> failure instanceof IOException || failure instanceof AbortedException,
                            failure -> !last && (ServiceClients.neverConnected(failure) || isRead())
                                    ? Mono.just(true)
                                    : Mono.error(clients.unavailable(service, failure)))
                    .filter(again -> again)
                    .flatMap(again -> {
                        rotation.failed(replica);
                        forgetAnswer();
                        Mono<Void> next = Mono.defer(() -> attempt(number + 1));
                        return number + 1 < replicas.size()
                                ? next
                                : Mono.delay(PAUSE).then(next);
                    });
        }

        /** Any other 503, such as that of a source which is behind, would be the same from every replica. */
        private boolean isTurnedAway() {
            ServerHttpResponse response = exchange.getResponse();
            return HttpStatus.SERVICE_UNAVAILABLE.equals(response.getStatusCode())
                    && response.getHeaders().containsHeader(HttpHeaders.RETRY_AFTER);
        }

        private boolean isRead() {
            return Repeatable.isRead(exchange.getRequest(), body);
        }

        private void forgetAnswer() {
            if (exchange.getAttributes().remove(ServerWebExchangeUtils.CLIENT_RESPONSE_CONN_ATTR)
                    instanceof Connection unread) {
                unread.dispose();
            }
            ServerWebExchangeUtils.reset(exchange);
        }
    }
}
