package dev.freshet.catalog.rest;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.command.ObjectKind;
import dev.freshet.service.problem.ProblemResponse;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Several changes that take effect at one time. */
@RestController
@ProblemResponse
final class TransactionRoutes {
    private static final int MOST_CHANGES = 1_000;

    private final Catalogs catalogs;
    private final Map<ObjectKind, ResourceRoutes<?, ?>> kinds;

    TransactionRoutes(Catalogs catalogs, List<ResourceRoutes<?, ?>> kinds) {
        this.catalogs = catalogs;
        this.kinds = kinds.stream().collect(Collectors.toMap(ResourceRoutes::kind, kind -> kind));
    }

    @Schema(description = "Changes that take effect at one time.")
    record TransactionRequest(
            @Required @Schema(description = "Made in order. At most " + MOST_CHANGES + ".")
            List<CatalogChange> changes) {}

    @Operation(
            operationId = "runTransaction",
            tags = "catalog",
            summary = "Make several changes at one time, or none of them")
    @Documented.Terms
    @Documented.Unversioned
    @PostMapping(
            path = "/v1/catalog/transactions",
            consumes = MediaType.APPLICATION_JSON_VALUE,
            produces = MediaType.APPLICATION_JSON_VALUE)
    Mono<Outcome> run(@RequestBody TransactionRequest transaction, ServerHttpRequest request) {
        if (!Precondition.of(request.getHeaders()).equals(Precondition.NONE)) {
            throw new FreshetException(
                            ErrorCode.INVALID_PARAMETER, "a transaction takes no If-Match or If-None-Match header")
                    .withHint("Give ifMatch or ifNoneMatch in each change.");
        }
        if (transaction.changes().size() > MOST_CHANGES) {
            throw new FreshetException(ErrorCode.TOO_LARGE, "a transaction has at most " + MOST_CHANGES + " changes");
        }
        Fields body = new Fields();
        Edits edits = new Edits(
                body.some("changes", transaction.changes(), (field, change) -> step(change, body.within(field))));
        return catalogs.run(edits, Parameters.ofWrite(request).terms(), body).map(Outcome::of);
    }

    private Edits.Step step(CatalogChange change, Fields fields) {
        Edit edit = change.edit(fields);
        return new Edits.Step(
                edit,
                Objects.requireNonNull(kinds.get(edit.object().kind())),
                new Precondition(change.ifMatch(), change.ifNoneMatch()),
                fields.position());
    }
}
