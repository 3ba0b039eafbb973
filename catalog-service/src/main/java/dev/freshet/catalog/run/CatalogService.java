package dev.freshet.catalog.run;

import dev.freshet.catalog.transaction.Inputs;
import dev.freshet.catalog.transaction.Transaction;
import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.service.api.CatalogApi;
import dev.freshet.service.api.IngestApi;
import dev.freshet.service.secret.SecretCipher;
import dev.freshet.sql.parse.Statements;
import dev.freshet.sql.syntax.Statement;
import dev.freshet.store.catalog.CatalogStore;
import dev.freshet.store.database.ConflictException;
import java.time.Duration;
import java.util.List;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.util.retry.Retry;

/** Runs catalog transactions: asks upstreams for what they need, and commits them. */
public final class CatalogService implements CatalogApi {
    private static final Retry ON_CONFLICT = Retry.backoff(Long.MAX_VALUE, Duration.ofMillis(5))
            .maxBackoff(Duration.ofMillis(200))
            .filter(ConflictException.class::isInstance);

    private final CatalogStore store;
    private final IngestApi ingest;
    private final SecretCipher cipher;
    private final Turns turns = new Turns();

    public CatalogService(CatalogStore store, IngestApi ingest, SecretCipher cipher) {
        this.store = store;
        this.ingest = ingest;
        this.cipher = cipher;
    }

    @Override
    public Mono<Result> execute(Request request) {
        return Mono.defer(() -> {
            Deadline deadline = new Deadline(request.timeout());
            return deadline.limit(Mono.fromCallable(() -> new Execution(request, deadline))
                    .subscribeOn(Schedulers.boundedElastic())
                    .flatMap(execution -> execution.attempt().retryWhen(ON_CONFLICT)));
        });
    }

    /** One request, through all its attempts. */
    private final class Execution {
        private final Request request;
        private final Deadline deadline;
        private final List<Statement> statements;
        private final Inputs inputs = new Inputs(cipher::seal);

        Execution(Request request, Deadline deadline) {
            this.request = request;
            this.deadline = deadline;
            this.statements = Statements.parse(request.sql());
        }

        Mono<Result> attempt() {
            return current()
                    .flatMap(base -> prepare(new Transaction(base, statements, inputs)))
                    .flatMap(transaction -> {
                        if (request.dryRun()) {
                            return Mono.just(transaction.dryRunResult());
                        }
                        if (!transaction.changesAnything()) {
                            return unchanged(transaction);
                        }
                        deadline.waitingFor("other catalog transactions");
                        return turns.take(current().flatMap(latest -> commit(transaction, latest)));
                    });
        }

        /** Empty once the time is up, which ends the request. */
        private Mono<Catalog> current() {
            return Mono.defer(() -> {
                deadline.waitingFor("the store");
                return deadline.isOver() ? Mono.empty() : store.current().publishOn(Schedulers.boundedElastic());
            });
        }

        private Mono<Transaction> prepare(Transaction transaction) {
            return Mono.defer(() -> Mono.justOrEmpty(transaction.advance()))
                    .flatMap(needed -> describe(needed).onErrorMap(FreshetException.class, transaction::locate))
                    .hasElement()
                    .repeat()
                    .takeWhile(asked -> asked)
                    .then(Mono.just(transaction));
        }

        private Mono<IngestApi.Description> describe(IngestApi.DescribeRequest needed) {
            deadline.waitingFor("the upstream at " + needed.url());
            return ingest.describe(needed)
                    .single()
                    .publishOn(Schedulers.boundedElastic())
                    .doOnNext(description -> inputs.supply(needed, description));
        }

        private Mono<Result> commit(Transaction prepared, Catalog latest) {
            Transaction transaction = latest.time() == prepared.base().time() ? prepared : prepared.rebase(latest);
            if (transaction.advance().isPresent()) {
                // No upstream is asked during a turn.
                return Mono.error(new ConflictException("the request now needs another description"));
            }
            if (!transaction.changesAnything()) {
                return unchanged(transaction);
            }
            return deadline.uninterrupted(store.commit(latest, transaction.draft(), transaction.log(), request.who()))
                    .onErrorMap(FreshetException.class, CatalogService::outcomeUnknown)
                    .map(committed -> transaction.result(committed.time()));
        }
    }

    private static Mono<Result> unchanged(Transaction transaction) {
        return Mono.just(transaction.result(transaction.base().time()));
    }

    private static FreshetException outcomeUnknown(FreshetException failure) {
        return failure.code() == ErrorCode.STORE_UNAVAILABLE
                ? failure.withHint("The statements may or may not have taken effect: look in freshet.commands.")
                : failure;
    }
}
