package dev.freshet.query.http;

import dev.freshet.query.stream.Pieces.Piece;
import java.time.Duration;
import org.springframework.http.HttpMethod;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Sends a body no faster than its client takes it, and cuts off a client that takes nothing. */
final class Delivery {
    /** What the network takes at once, so that it needs no watching. */
    private static final int SMALL_BYTES = 16 << 10;

    private final Duration patience;

    Delivery(Duration patience) {
        this.patience = patience;
    }

    /** Subscribes to {@code next} for each later piece, once the network has taken the one before. */
    Mono<Void> send(ServerWebExchange exchange, Piece first, Mono<Piece> next) {
        ServerHttpResponse response = exchange.getResponse();
        if (first.last() && first.parts().size() == 1 && first.parts().get(0).length <= SMALL_BYTES) {
            // Given a Mono, the server sends the headers and the body in one write.
            return response.writeWith(
                    Mono.just(response.bufferFactory().wrap(first.parts().get(0))));
        }
        if (exchange.getRequest().getMethod().equals(HttpMethod.HEAD)) {
            return response.setComplete();
        }
        return ChannelOutlet.open(response)
                .flatMap(outlet -> write(outlet, first)
                        .filter(more -> more)
                        .flatMapMany(more -> next.flatMap(piece -> write(outlet, piece))
                                .repeat()
                                .takeWhile(goesOn -> goesOn))
                        .then());
    }

    /** Gives whether to go on. */
    private Mono<Boolean> write(ChannelOutlet outlet, Piece piece) {
        boolean more = !piece.last();
        return Mono.<Boolean>create(sink -> outlet.loop().execute(() -> {
                    if (outlet.write(piece.parts(), () -> sink.success(more))) {
                        sink.success(more);
                    }
                }))
                .timeout(patience, outlet.cutOff().thenReturn(false));
    }
}
