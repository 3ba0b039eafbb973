package dev.freshet.query.http;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.query.read.Answer;
import dev.freshet.query.read.Question;
import dev.freshet.query.read.ReadOptions;
import dev.freshet.query.read.Reads;
import dev.freshet.query.rows.ValueFormat;
import dev.freshet.query.stream.ArrowEncoding;
import dev.freshet.query.stream.Encoding;
import dev.freshet.query.stream.NdjsonEncoding;
import dev.freshet.query.verify.Verifier;
import dev.freshet.service.api.CatalogApi;
import dev.freshet.service.problem.ProblemResponse;
import dev.freshet.service.run.Shutdown;
import dev.freshet.service.security.Caller;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** {@code POST /v1/sql}: a query or {@code VERIFY} is answered here, and anything else by the catalog service. */
@RestController
@ProblemResponse
final class SqlController {

    /** The catalog keeps the timeout itself, and may overrun it to finish a commit. */
    private static final Duration COMMIT_GRACE = Duration.ofSeconds(30);

    private final Reads reads;
    private final Verifier verifier;
    private final CatalogApi catalog;
    private final Results results;
    private final Shutdown shutdown;
    private final LongSql longSql;

    SqlController(
            Reads reads, Verifier verifier, CatalogApi catalog, Results results, Shutdown shutdown, LongSql longSql) {
        this.longSql = longSql;
        this.results = results;
        this.shutdown = shutdown;
        this.reads = reads;
        this.verifier = verifier;
        this.catalog = catalog;
    }

    @RunSqlOperation
    @PostMapping(
            path = "/v1/sql",
            consumes = MediaType.APPLICATION_JSON_VALUE,
            produces = {MediaType.APPLICATION_JSON_VALUE, MediaType.APPLICATION_NDJSON_VALUE, Accept.ARROW_VALUE})
    Mono<Void> run(@RequestBody SqlRequest request, ServerWebExchange exchange) {
        String sql = request.sql();
        if (sql == null) {
            throw new FreshetException(ErrorCode.MALFORMED_REQUEST, "the field \"sql\" is missing");
        }
        Question question = new Question(sql, request.params() == null ? List.of() : request.params());
        ReadOptions options = request.options(Caller.of(exchange.getRequest()));
        ValueFormat format = request.valueFormat();
        Mono<Answer> statements = Mono.defer(() -> execute(question, options, Boolean.TRUE.equals(request.dryRun())));
        MediaType type = Accept.result(exchange.getRequest().getHeaders());
        Mono<Void> answering = Mono.defer(() -> reads.isQuery(sql).flatMap(isQuery -> {
            if (type.equals(MediaType.APPLICATION_JSON)) {
                return results.whole(
                        exchange,
                        bodies -> isQuery
                                ? shutdown.limit(reads.read(
                                        names -> question,
                                        options,
                                        answer -> bodies.get().table(answer, format)))
                                : statements.map(answer -> bodies.get().table(answer, format)));
            }
            Function<Answer, Encoding> encoder = answer -> type.equals(Accept.ARROW)
                    ? new ArrowEncoding(answer, format)
                    : NdjsonEncoding.arrays(answer, format);
            return isQuery
                    ? results.stream(exchange, type, names -> question, options, encoder)
                    : results.stream(exchange, type, statements, options, encoder);
        }));
        return results.admit(() -> longSql.admit(sql, answering));
    }

    private Mono<Answer> execute(Question statements, ReadOptions options, boolean dryRun) {
        options.caller().requireAdmin("run anything but one query or EXPLAIN");
        if (!statements.parameters().isEmpty() || options.asOf() != null) {
            String field = options.asOf() == null ? "params" : "asOf";
            throw new FreshetException(
                    ErrorCode.INVALID_PARAMETER, field + " applies only to a request that is one query");
        }
        return verifier.recognize(statements.sql())
                .flatMap(verify -> shutdown.limit(verifier.verify(verify, options.timeout())))
                .switchIfEmpty(Mono.defer(() -> transact(new CatalogApi.Request(
                        statements.sql(),
                        dryRun,
                        options.timeout(),
                        options.caller().name()))));
    }

    private Mono<Answer> transact(CatalogApi.Request request) {
        return catalog.execute(request)
                .timeout(
                        Mono.firstWithSignal(Mono.delay(request.timeout().plus(COMMIT_GRACE)), shutdown.overdue()),
                        Mono.error(() -> new FreshetException(
                                ErrorCode.SERVICE_UNAVAILABLE,
                                "the catalog service did not answer, so the request may or may not have taken effect")))
                .map(SqlController::answer);
    }

    private static Answer answer(CatalogApi.Result result) {
        List<BytesColumn> columns = IntStream.range(0, result.columns().size())
                .mapToObj(column -> BytesColumn.of(
                        result.rows().stream().map(row -> row.get(column)).toArray(String[]::new)))
                .toList();
        return new Answer(
                result.columns().stream()
                        .map(name -> new Field(name, Type.TEXT))
                        .toList(),
                List.of(Batch.inserting(columns, result.rows().size())).iterator(),
                result.time(),
                result.notices());
    }
}
