package dev.freshet.query.http;

import dev.freshet.query.read.Answer;
import dev.freshet.query.read.Progress;
import dev.freshet.query.read.Question;
import dev.freshet.query.read.ReadOptions;
import dev.freshet.query.read.Reads;
import dev.freshet.query.read.Sitting;
import dev.freshet.query.stream.Encoding;
import dev.freshet.query.stream.Pieces;
import dev.freshet.query.stream.Pieces.Piece;
import dev.freshet.service.limits.Limits;
import dev.freshet.service.limits.Quota;
import dev.freshet.service.problem.Failures;
import dev.freshet.service.problem.Problem;
import dev.freshet.service.run.Shutdown;
import dev.freshet.sql.bind.Names;
import java.util.function.Function;
import java.util.function.Supplier;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Sends the results of reads and statements, within the limits on how many there are and on the heap that they take. */
final class Results {
    /** What a stream is taken to hold: a batch, a slice of it, and that slice's bytes. */
    private static final long STREAM_BYTES = 1 << 20;

    private final Reads reads;
    private final Shutdown shutdown;
    private final Delivery delivery;
    private final long largestBytes;
    private final Quota places;
    private final Quota heap;

    private record Begun(Pieces pieces, Piece first) {}

    Results(Reads reads, Limits limits, Shutdown shutdown) {
        this.reads = reads;
        this.shutdown = shutdown;
        delivery = new Delivery(limits.clientTimeout());
        largestBytes = limits.resultBytes();
        places = new Quota(
                limits.queries(),
                limits.queries() + " queries are already under way",
                "Try again shortly. The limit is the setting freshet.limits.queries.");
        heap = new Quota(
                limits.allResultBytes(),
                "the results that are being sent fill the " + Limits.spell(limits.allResultBytes())
                        + " that they may use",
                "Try again shortly, or give the server a larger heap.");
    }

    /** Counts a request among the queries under way until it has been answered. */
    Mono<Void> admit(Supplier<Mono<Void>> request) {
        return places.admit(Mono.defer(request));
    }

    int underWay() {
        return (int) places.used();
    }

    /** Sends one JSON document. {@code writer} is given a source of empty bodies, since a read may start again. */
    Mono<Void> whole(ServerWebExchange exchange, Function<Supplier<JsonBody>, Mono<JsonBody>> writer) {
        return heap.share(share -> writer.apply(() -> new JsonBody(largestBytes, share))
                .flatMap(body -> {
                    HttpHeaders headers = exchange.getResponse().getHeaders();
                    headers.setContentType(MediaType.APPLICATION_JSON);
                    headers.setContentLength(body.length());
                    return delivery.send(exchange, body.take(), Mono.fromSupplier(body::take));
                }));
    }

    /**
     * Streams a read. A failure within the first piece is the response's status, and a later one is the stream's end.
     * The timeout is for each piece, since the whole takes as long as the client likes.
     */
    Mono<Void> stream(
            ServerWebExchange exchange,
            MediaType type,
            Function<Names, Question> asker,
            ReadOptions options,
            Function<Answer, Encoding> encoder) {
        return stream(
                exchange,
                type,
                options,
                sitting -> shutdown.limit(reads.begin(asker, options, answer -> begin(answer, encoder), sitting)));
    }

    /** Streams the answer of statements, which run only once there is room for it. */
    Mono<Void> stream(
            ServerWebExchange exchange,
            MediaType type,
            Mono<Answer> running,
            ReadOptions options,
            Function<Answer, Encoding> encoder) {
        return stream(
                exchange,
                type,
                options,
                sitting -> running.flatMap(answer -> sitting.step(() -> begin(answer, encoder))));
    }

    private Mono<Void> stream(
            ServerWebExchange exchange, MediaType type, ReadOptions options, Function<Sitting, Mono<Begun>> beginning) {
        return heap.share(share -> {
            share.resize(STREAM_BYTES);
            return Mono.using(
                    reads::newSitting,
                    sitting -> beginning.apply(sitting).flatMap(begun -> {
                        HttpHeaders headers = exchange.getResponse().getHeaders();
                        headers.setContentType(type);
                        headers.set("X-Accel-Buffering", "no");
                        return delivery.send(exchange, begun.first(), next(begun.pieces(), sitting, options));
                    }));
        });
    }

    private Mono<Piece> next(Pieces pieces, Sitting sitting, ReadOptions options) {
        Progress progress = new Progress(options.timeout());
        progress.waitingFor("the query's next rows");
        return shutdown.limit(progress.limit(sitting.step(pieces::next), Flux.empty()))
                .onErrorResume(failure -> Mono.just(pieces.failure(Problem.of(Failures.explain(failure)))));
    }

    private static Begun begin(Answer answer, Function<Answer, Encoding> encoder) {
        Pieces pieces = new Pieces(answer, encoder.apply(answer));
        return new Begun(pieces, pieces.next());
    }
}
