package dev.freshet.service.limits;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.time.Duration;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.http.HttpHeaders;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Refuses a request's body as soon as it is known to be too large, or to be one too many for the heap. */
public final class BodyLimit implements WebFilter {
    /** Bodies up to this size take no share, so that large ones never stand in the way of lookups. */
    private static final long SMALL_BYTES = 16 << 10;

    private final long largestBytes;
    private final Duration patience;
    private final Quota heap;

    public BodyLimit(Limits limits) {
        largestBytes = limits.requestBytes();
        patience = limits.clientTimeout();
        heap = new Quota(
                limits.allRequestBytes(),
                "the bodies of the requests under way fill the " + Limits.spell(limits.allRequestBytes())
                        + " that they may use",
                "Try again shortly, or give the server a larger heap.");
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        HttpHeaders headers = exchange.getRequest().getHeaders();
        long declared = headers.getContentLength();
        if (declared > largestBytes) {
            return Mono.error(tooLarge());
        }
        if (declared <= SMALL_BYTES && !headers.containsHeader(HttpHeaders.TRANSFER_ENCODING)) {
            return chain.filter(exchange);
        }
        // The share grows with what arrives, so a client cannot take the heap by promising a body.
        return heap.share(share -> chain.filter(exchange.mutate()
                .request(new Counted(exchange.getRequest(), share))
                .build()));
    }

    private FreshetException tooLarge() {
        return new FreshetException(
                        ErrorCode.TOO_LARGE, "the request body is larger than " + Limits.spell(largestBytes))
                .withHint("The limit is the setting freshet.limits.request-size, or less under a small heap.");
    }

    private final class Counted extends ServerHttpRequestDecorator {
        private final Quota.Share share;
        private long received;

        Counted(ServerHttpRequest request, Quota.Share share) {
            super(request);
            this.share = share;
        }

        @Override
        public Flux<DataBuffer> getBody() {
            return super.getBody()
                    .timeout(
                            patience,
                            Mono.error(() -> new FreshetException(
                                    ErrorCode.TOO_SLOW,
                                    "the client sent nothing of its body for " + patience.toSeconds() + " s")))
                    .handle((buffer, next) -> {
                        try {
                            count(buffer.readableByteCount());
                        } catch (FreshetException refusal) {
                            DataBufferUtils.release(buffer);
                            next.error(refusal);
                            return;
                        }
                        next.next(buffer);
                    });
        }

        private void count(int bytes) {
            received += bytes;
            if (received > largestBytes) {
                throw tooLarge();
            }
            share.resize(received > SMALL_BYTES ? received : 0);
        }
    }
}
