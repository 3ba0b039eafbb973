package dev.freshet.gateway.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.service.problem.Problem;
import dev.freshet.service.run.Shutdown;
import java.util.Arrays;
import org.reactivestreams.Publisher;
import org.springframework.cloud.gateway.filter.GatewayFilter;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.core.Ordered;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.json.JsonMapper;

/**
 * Ends the streams of lines that pass through a stopping gateway as the query service would: with an error line after a
 * whole line. A feed ends with the next line that comes, and a result when the grace period is over.
 */
public final class LastLine implements GatewayFilter, Ordered {
    private record ErrorLine(String type, Problem problem) {}

    private record Passed(DataBuffer bytes, boolean last) {}

    private final Shutdown shutdown;

    public LastLine(Shutdown shutdown) {
        this.shutdown = shutdown;
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, GatewayFilterChain chain) {
        boolean feed = exchange.getRequest().getPath().value().endsWith("/changes");
        return chain.filter(exchange.mutate()
                .response(new Ending(exchange.getResponse(), feed))
                .build());
    }

    /** Before the filter that writes the answer. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    private final class Ending extends ServerHttpResponseDecorator {
        private final boolean feed;

        Ending(ServerHttpResponse response, boolean feed) {
            super(response);
            this.feed = feed;
        }

        @Override
        public Mono<Void> writeAndFlushWith(Publisher<? extends Publisher<? extends DataBuffer>> body) {
            MediaType type = getHeaders().getContentType();
            boolean events = MediaType.TEXT_EVENT_STREAM.isCompatibleWith(type);
            if (getHeaders().getContentLength() >= 0
                    || !(events || MediaType.APPLICATION_NDJSON.isCompatibleWith(type))) {
                return super.writeAndFlushWith(body);
            }
            return super.writeAndFlushWith(Flux.from(body)
                    .<DataBuffer>concatMap(group -> group)
                    .map(bytes -> pass(bytes, events))
                    .takeUntil(Passed::last)
                    .map(passed -> Mono.just(passed.bytes())));
        }

        private Passed pass(DataBuffer bytes, boolean events) {
            int end = (feed ? shutdown.hasBegun() : shutdown.isOverdue()) ? endOfLastLine(bytes, events) : -1;
            if (end < 0) {
                return new Passed(bytes, false);
            }
            byte[] whole = new byte[end - bytes.readPosition()];
            DataBufferUtils.release(bytes.read(whole));
            byte[] error = errorLine(events);
            byte[] last = Arrays.copyOf(whole, whole.length + error.length);
            System.arraycopy(error, 0, last, whole.length, error.length);
            return new Passed(bufferFactory().wrap(last), true);
        }

        private byte[] errorLine(boolean events) {
            FreshetException reason = feed
                    ? Shutdown.failure()
                            .withHint(
                                    "Discard the changes since the last progress line, and resume with after set to its time.")
                    : Shutdown.failure();
            String json = JsonMapper.shared().writeValueAsString(new ErrorLine("error", Problem.of(reason)));
            return (events ? "data: " + json + "\n\n" : json + "\n").getBytes(UTF_8);
        }
    }

    /** An event ends with an empty line. Returns -1 if nothing ends in these bytes. */
    private static int endOfLastLine(DataBuffer bytes, boolean events) {
        for (int at = bytes.writePosition() - 1; at >= bytes.readPosition(); at--) {
            if (bytes.getByte(at) == '\n'
                    && (!events || (at > bytes.readPosition() && bytes.getByte(at - 1) == '\n'))) {
                return at + 1;
            }
        }
        return -1;
    }
}
