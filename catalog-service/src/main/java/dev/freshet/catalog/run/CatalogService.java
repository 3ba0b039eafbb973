package dev.freshet.catalog.run;

import dev.freshet.catalog.transaction.Inputs;
import dev.freshet.catalog.transaction.Script;
import dev.freshet.catalog.transaction.Staging;
import dev.freshet.catalog.transaction.Transaction;
import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.error.OutOfHeap;
import dev.freshet.flink.cluster.FlinkCluster;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.PluginCall;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.service.api.CatalogApi;
import dev.freshet.service.api.CatalogApi.Request;
import dev.freshet.service.api.CatalogApi.Result;
import dev.freshet.service.api.CatalogApi.Twin;
import dev.freshet.service.api.IngestApi;
import dev.freshet.service.api.TransformApi;
import dev.freshet.service.secret.SecretCipher;
import dev.freshet.sql.parse.Statements;
import dev.freshet.store.Store;
import dev.freshet.store.database.ConflictException;
import dev.freshet.store.timeline.Frontiers;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.util.retry.Retry;

/** Runs catalog transactions: asks upstreams for what they need, and commits them. */
public final class CatalogService implements CatalogApi {
    private static final Retry ON_CONFLICT = Retry.backoff(Long.MAX_VALUE, Duration.ofMillis(5))
            .maxBackoff(Duration.ofMillis(200))
            .filter(ConflictException.class::isInstance);

    /** Staged objects outlast their request's timeout by this much, so that a last commit finds them. */
    private static final Duration GRACE = Duration.ofSeconds(10);

    /** Loading leaves a backlog, and working that off leaves a smaller one. */
    private static final int CATCH_UP_ROUNDS = 2;

    private static final Duration HEALING_TIMEOUT = Duration.ofSeconds(5);

    private final IngestApi ingest;
    private final TransformApi transform;
    private final SecretCipher cipher;
    private final SecretFiles secretFiles;
    private final FlinkCluster flink;
    private final Moves moves;
    private final Repairs repairs;
    private final Store store;
    private final Turns turns = new Turns();

    public CatalogService(
            Store store,
            IngestApi ingest,
            TransformApi transform,
            SecretCipher cipher,
            SecretFiles secretFiles,
            FlinkCluster flink) {
        this.flink = flink;
        this.ingest = ingest;
        this.transform = transform;
        this.cipher = cipher;
        this.secretFiles = secretFiles;
        this.moves = new Moves(ingest);
        this.repairs = new Repairs(store, ingest);
        this.store = store;
    }

    @Override
    public Mono<Result> execute(Request request) {
        Terms terms = new Terms(request.dryRun(), request.timeout(), request.who());
        return Mono.fromCallable(() -> Script.of(Statements.parse(request.sql())))
                .subscribeOn(Schedulers.boundedElastic())
                .flatMap(script -> run(script, terms))
                .map(Done::result);
    }

    /** How a script is run. {@code who} is for the command log. */
    public record Terms(boolean dryRun, Duration timeout, String who) {}

    /** A request's answer, and the transaction that took effect or, in a dry run, would have. */
    public record Done(Result result, Transaction transaction) {}

    /** As {@link #execute}, for statements that did not arrive as text. */
    public Mono<Done> run(Script script, Terms request) {
        return Mono.defer(() -> {
            Deadline deadline = new Deadline(request.timeout());
            Execution execution = new Execution(script, request, deadline);
            return deadline.limit(execution.attempt().retryWhen(ON_CONFLICT).doFinally(signal -> execution.unstage()));
        });
    }

    @Override
    public Mono<Void> heal(HealRequest request) {
        return repairs.once(request.sourceId()).timeout(HEALING_TIMEOUT).onErrorComplete();
    }

    @Override
    public Mono<Twin> stageTwin(TwinRequest request) {
        return new Twins(store.catalog())
                .stage(request.subsourceId(), request.timeout().plus(GRACE))
                .retryWhen(ON_CONFLICT);
    }

    @Override
    public Mono<Void> removeTwin(Twin twin) {
        return new Twins(store.catalog()).remove(twin).retryWhen(ON_CONFLICT);
    }

    /** One request, through all its attempts. */
    private final class Execution {
        private final Terms request;
        private final Deadline deadline;
        private final Script script;
        private final History history;
        private final Inputs inputs = new Inputs(cipher::seal, cipher::open, secretFiles::read);
        /** What checking the new addresses of sources had to say. */
        private volatile List<String> moveNotices = List.of();

        private volatile boolean tookTurn;

        /** What this request has staged and not made live. It changes only during a turn. */
        private volatile @Nullable Staging staged;
        /** What was staged for an upstream table that has changed since, and must not be made live. */
        private volatile @Nullable Staging spoiled;
        /** The targets of a swap that needs nothing staged, once they have been seen to be ready. */
        private volatile @Nullable Staging caughtUp;

        Execution(Script script, Terms request, Deadline deadline) {
            this.request = request;
            this.deadline = deadline;
            this.script = script;
            this.history = new History(store, deadline);
        }

        Mono<Done> attempt() {
            return current()
                    .map(base -> new Transaction(base, script, inputs))
                    .flatMap(this::readHistory)
                    .flatMap(this::prepare)
                    .flatMap(this::startOnHealthyMembers)
                    .delayUntil(this::checkMoves)
                    .delayUntil(this::checkPlugins)
                    .delayUntil(this::checkFlink)
                    .delayUntil(transaction ->
                            transaction.readsHistory() ? history.await(transaction.horizons()) : Mono.empty())
                    .flatMap(transaction -> {
                        if (request.dryRun()) {
                            return Mono.just(
                                    new Done(transaction.dryRunResult().withNotices(moveNotices), transaction));
                        }
                        if (!transaction.changesAnything()) {
                            return unchanged(transaction);
                        }
                        deadline.waitingFor("other catalog transactions");
                        tookTurn = true;
                        return turns.take(current().flatMap(latest -> commit(transaction, latest)))
                                .flatMap(rest -> rest);
                    });
        }

        /** Removes what is left staged. It takes a turn so as to follow any commit under way. If it fails, upkeep does it. */
        void unstage() {
            if (tookTurn) {
                turns.take(Mono.fromSupplier(() -> staged)
                                .flatMap(left -> store.catalog()
                                        .current()
                                        .flatMap(latest -> store.catalog()
                                                .commit(latest, left.removeFrom(latest), List.of(), request.who()))
                                        .retryWhen(ON_CONFLICT)))
                        .onErrorComplete()
                        .subscribe();
            }
        }

        /** Empty once the time is up, which ends the request. */
        private Mono<Catalog> current() {
            return Mono.defer(() -> {
                deadline.waitingFor("the store");
                return deadline.isOver()
                        ? Mono.empty()
                        : store.catalog().current().publishOn(Schedulers.boundedElastic());
            });
        }

        private Mono<Transaction> readHistory(Transaction transaction) {
            return transaction.readsHistory()
                    ? history.past()
                            .publishOn(Schedulers.boundedElastic())
                            .doOnNext(inputs::supply)
                            .thenReturn(transaction)
                    : Mono.just(transaction);
        }

        private Mono<Transaction> prepare(Transaction transaction) {
            return Mono.defer(() -> Mono.justOrEmpty(OutOfHeap.guard("planning the statement", transaction::advance)))
                    .flatMap(needed -> describe(needed).onErrorMap(FreshetException.class, transaction::locate))
                    .hasElement()
                    .repeat()
                    .takeWhile(asked -> asked)
                    .then(Mono.just(transaction));
        }

        private Mono<Transaction> startOnHealthyMembers(Transaction transaction) {
            return MemberHealth.firstSwaps(store, transaction)
                    .flatMap(
                            swaps -> swaps.isEmpty() ? Mono.just(transaction) : prepare(transaction.followedBy(swaps)));
        }

        private Mono<IngestApi.Description> describe(IngestApi.DescribeRequest needed) {
            deadline.waitingFor("the upstream at " + needed.url());
            return ingest.describe(needed)
                    .single()
                    .publishOn(Schedulers.boundedElastic())
                    .doOnNext(description -> inputs.supply(needed, description));
        }

        /** The work of one turn. It gives the rest of the request, which runs after the turn. */
        private Mono<Mono<Done>> commit(Transaction prepared, Catalog latest) {
            Optional<Transaction> confirmed = Optional.ofNullable(staged)
                    .filter(ready -> !ready.equals(spoiled))
                    .flatMap(ready -> ready.confirm(latest));
            if (confirmed.isPresent()) {
                return takeEffect(confirmed.get(), latest).doOnNext(rest -> staged = null);
            }
            Transaction transaction = latest.time() == prepared.base().time() ? prepared : prepared.rebase(latest);
            if (transaction.advance().isPresent()) {
                // No upstream is asked during a turn.
                return Mono.error(new ConflictException("the request now needs another description"));
            }
            if (transaction.replacesAnything()) {
                return stage(new Staging(transaction), latest);
            }
            Staging ready = caughtUp;
            if (transaction.awaited().isEmpty() || (ready != null && ready.covers(transaction))) {
                return takeEffect(transaction, latest);
            }
            Staging targets = new Staging(transaction);
            return Mono.just(catchUp(targets, 0, CATCH_UP_ROUNDS)
                    .doOnSuccess(done -> caughtUp = targets)
                    .then(Mono.defer(this::attempt)));
        }

        private Mono<Mono<Done>> stage(Staging staging, Catalog latest) {
            Staging outdated = staged;
            Catalog draft = staging.addTo(
                    outdated == null ? latest : outdated.removeFrom(latest),
                    request.timeout().plus(GRACE));
            return store.catalog()
                    .commit(latest, draft, List.of(), request.who())
                    .doOnNext(committed -> staged = staging)
                    .thenReturn(catchUp(staging, 0, CATCH_UP_ROUNDS).then(Mono.defer(this::attempt)));
        }

        /** Waits until the awaited relations are complete through a time, and in each further round through the clock of then. */
        private Mono<Void> catchUp(Staging staging, long time, int rounds) {
            return store.timeline()
                    .updates()
                    .concatMap(
                            frontiers -> store.catalog()
                                    .at(frontiers.catalogTime())
                                    .filter(latest -> hasCaughtUp(staging, time, frontiers, latest))
                                    .map(latest -> frontiers),
                            0)
                    .next()
                    .flatMap(frontiers -> rounds == 0
                            ? checkHandovers(staging, frontiers)
                            : catchUp(staging, frontiers.clock(), rounds - 1));
        }

        private Mono<Void> checkHandovers(Staging staging, Frontiers frontiers) {
            return Flux.fromIterable(staging.handovers())
                    .concatMap(new StoredErrors(store.collections(), frontiers)::requireAnswersAfter)
                    .then();
        }

        private boolean hasCaughtUp(Staging staging, long time, Frontiers frontiers, Catalog latest) {
            if (staging.isSpoiled(frontiers, latest)) {
                spoiled = staging;
                inputs.forgetDescriptions();
                throw new ConflictException("an upstream table has changed");
            }
            Optional<Relation> behind = staging.behind(frontiers, time);
            behind.ifPresent(relation ->
                    deadline.waitingFor(staging.describe(relation) + " to " + (time == 0 ? "load" : "catch up")));
            return behind.isEmpty();
        }

        private Mono<Mono<Done>> takeEffect(Transaction transaction, Catalog latest) {
            if (!transaction.changesAnything()) {
                return Mono.just(unchanged(transaction));
            }
            return deadline.uninterrupted(store.catalog()
                            .commit(
                                    latest,
                                    transaction.outcome(),
                                    transaction.log(),
                                    request.who(),
                                    transaction.effects()))
                    .onErrorMap(FreshetException.class, CatalogService::outcomeUnknown)
                    .map(committed -> followUp(transaction, committed));
        }

        /** What is left once a transaction has taken effect. None of it can fail the request. */
        private Mono<Done> followUp(Transaction transaction, Catalog committed) {
            // Nothing holds a read of a broken subsource back, so it is healed before the answer if it can be.
            Mono<Void> healing = Flux.fromIterable(transaction.resynced())
                    .filter(source -> committed.subsourcesOf(source.id()).stream()
                            .anyMatch(subsource -> subsource.broken() != null))
                    .flatMap(source -> heal(new HealRequest(source.id())))
                    .then();
            return healing.thenMany(Flux.fromIterable(transaction.moves()).flatMap(moves::leave))
                    .collectList()
                    .map(notices -> transaction
                            .result(committed.time())
                            .withNotices(moveNotices)
                            .withNotices(notices))
                    .map(result -> new Done(result, transaction));
        }

        private Mono<Void> checkPlugins(Transaction transaction) {
            return Flux.fromIterable(transaction.createdSubsources())
                    .concatMap(this::checkPlugin)
                    .then();
        }

        private Mono<Void> checkPlugin(Subsource subsource) {
            PluginCall call = subsource.plugin();
            if (call == null) {
                return Mono.empty();
            }
            deadline.waitingFor("plugin \"" + call.plugin() + "\" to check \"" + subsource.name() + "\"");
            return transform
                    .check(new TransformApi.CheckRequest(call, subsource.columns()))
                    .publishOn(Schedulers.boundedElastic());
        }

        private Mono<Void> checkFlink(Transaction transaction) {
            if (!transaction.movesToFlink()) {
                return Mono.empty();
            }
            deadline.waitingFor("the Flink cluster");
            return flink.check().publishOn(Schedulers.boundedElastic());
        }

        private Mono<List<String>> checkMoves(Transaction transaction) {
            return Flux.fromIterable(transaction.moves())
                    .doOnNext(move ->
                            deadline.waitingFor("the upstream at " + move.to().url()))
                    .concatMap(moves::check)
                    .collectList()
                    .doOnNext(notices -> moveNotices = notices);
        }
    }

    private static Mono<Done> unchanged(Transaction transaction) {
        return Mono.just(new Done(transaction.result(transaction.base().time()), transaction));
    }

    private static FreshetException outcomeUnknown(FreshetException failure) {
        return failure.code() == ErrorCode.STORE_UNAVAILABLE
                ? failure.withHint("The statements may or may not have taken effect: look in freshet.commands.")
                : failure;
    }
}
