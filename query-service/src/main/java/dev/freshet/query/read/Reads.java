package dev.freshet.query.read;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.operator.Supervisor;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.query.memory.MemoryBudget;
import dev.freshet.query.replica.Replicas;
import dev.freshet.query.system.SystemRelations;
import dev.freshet.service.api.CatalogApi;
import dev.freshet.service.api.IngestApi;
import dev.freshet.service.api.TransformApi;
import dev.freshet.service.health.Copied;
import dev.freshet.service.security.Grants;
import dev.freshet.service.work.Workers;
import dev.freshet.sql.bind.Names;
import dev.freshet.store.Store;
import dev.freshet.store.hold.Reader;
import dev.freshet.store.timeline.Frontiers;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Answers queries. */
public final class Reads {
    private final Store store;
    private final IngestApi ingest;
    private final CatalogApi catalog;
    private final Preparer preparer;
    private final Runner runner;
    private final Freshness freshness;
    private final RelationMeters meters;

    public Reads(
            Store store,
            Replicas replicas,
            IngestApi ingest,
            TransformApi transform,
            CatalogApi catalog,
            Workers workers,
            MemoryBudget memory,
            RelationMeters meters) {
        SystemRelations system = new SystemRelations(store, transform);
        this.store = store;
        this.meters = meters;
        this.ingest = ingest;
        this.catalog = catalog;
        this.preparer = new Preparer(store.collections(), system.tables(), workers);
        this.runner = new Runner(replicas, system, workers, memory);
        this.freshness = new Freshness(store.catalog(), store.statuses());
    }

    /** Spares a new server's first query a few tenths of a second. It needs no store. */
    public Mono<Void> warmUp() {
        return preparer.warmUp();
    }

    /** Whether a request's text is exactly one query. Fails if it is not SQL. */
    public Mono<Boolean> isQuery(String sql) {
        return preparer.isQuery(sql);
    }

    /**
     * Waits until a query can be read, and reads it. The work stops at the timeout, or when the subscriber leaves.
     *
     * @param asker gives the query, for the names that there are at the read's time
     * @param writer takes the rows, off the event loops. Like {@code asker}, it may be called again, and the last call counts.
     */
    public <T> Mono<T> read(Function<Names, Question> asker, ReadOptions options, Function<Answer, T> writer) {
        return read(asker, options, writer, Sequel.none());
    }

    public <T> Mono<T> read(
            Function<Names, Question> asker, ReadOptions options, Function<Answer, T> writer, Sequel<T> sequel) {
        return Mono.defer(() -> new Reading<>(asker, options, writer, sequel, true, null).run());
    }

    public Sitting newSitting() {
        return runner.newSitting();
    }

    /**
     * As {@link #read}, but the writer may leave rows for later steps of the sitting. They are those of the read's time,
     * whatever is committed, compacted or dropped meanwhile.
     */
    public <T> Mono<T> begin(
            Function<Names, Question> asker, ReadOptions options, Function<Answer, T> writer, Sitting sitting) {
        return Mono.defer(() -> new Reading<>(asker, options, writer, Sequel.none(), true, sitting).run());
    }

    /** Waits as {@link #read} does, and gives the time at which that would read. */
    public Mono<Long> timeOf(Function<Names, Question> asker, ReadOptions options) {
        return Mono.defer(() -> new Reading<>(asker, options, Answer::time, Sequel.none(), false, null).run());
    }

    /** A question with its plan. */
    private record Bound(Prepared query, Question question) {}

    /** One read, through all its attempts. Each has newer frontiers, and is empty if the read must wait. */
    private final class Reading<T> {
        private final Function<Names, Question> asker;
        private final ReadOptions options;
        private final Function<Answer, T> writer;
        private final Sequel<T> sequel;
        private final boolean wantsRows;
        private final @Nullable Sitting sitting;
        private final Progress progress;
        private final Grants grants;
        private final Discretion discretion;
        private final long startedAt = System.nanoTime();
        private final @Nullable UpstreamBarrier barrier;

        /** The notices for the last attempt, which explain a timeout. */
        private volatile Mono<List<String>> troubles = Mono.empty();

        Reading(
                Function<Names, Question> asker,
                ReadOptions options,
                Function<Answer, T> writer,
                Sequel<T> sequel,
                boolean wantsRows,
                @Nullable Sitting sitting) {
            this.sitting = sitting;
            this.sequel = sequel;
            this.asker = asker;
            this.wantsRows = wantsRows;
            this.options = options;
            this.writer = writer;
            this.progress = new Progress(options.timeout());
            this.grants = options.caller().grants();
            this.discretion = new Discretion(grants);
            this.barrier = options.upstream() ? new UpstreamBarrier(ingest, catalog, progress) : null;
        }

        Mono<T> run() {
            Mono<T> later = Mono.defer(
                    () -> store.timeline().updates().concatMap(this::attempt).next());
            return discretion.screen(progress.limit(
                    store.timeline().forRead().flatMap(this::attempt).switchIfEmpty(later),
                    Flux.defer(() -> troubles.flatMapIterable(notices -> notices))));
        }

        private Mono<T> attempt(Frontiers frontiers) {
            Long asOf = options.asOf();
            if (asOf != null && asOf > frontiers.clock()) {
                // What the names will mean then is not known yet.
                return await(new Timing.Behind("the clock", frontiers.clock(), asOf));
            }
            Mono<Bound> bound = asOf == null || asOf >= frontiers.catalogTime()
                    ? bind(frontiers.catalogTime(), frontiers)
                    : bindInThePast(asOf, frontiers);
            return bound.flatMap(found -> asOf == null
                            || Timing.lostHistory(found.query(), frontiers, asOf)
                                    .isEmpty()
                    ? attempt(found, frontiers)
                    : requireNames(found.query(), frontiers, asOf).then(Mono.defer(() -> attempt(found, frontiers))));
        }

        private Mono<Bound> bind(long catalogTime, Frontiers frontiers) {
            Mono<Catalog> present = store.catalog().at(frontiers.catalogTime());
            Mono<Catalog> then = catalogTime == frontiers.catalogTime()
                    ? present
                    : store.catalog().asOf(catalogTime).zipWith(present, Catalog::typedAs);
            return discretion.own(then.flatMap(catalog -> {
                Question question = asker.apply(preparer.names(catalog, grants));
                return preparer.prepare(question.sql(), catalog, frontiers, grants)
                        .map(query -> new Bound(query, question));
            }));
        }

        /** For a name that did not exist yet, its since says more than that it was unknown. */
        private Mono<Bound> bindInThePast(long asOf, Frontiers frontiers) {
            return bind(asOf, frontiers)
                    .onErrorResume(
                            FreshetException.class,
                            failure -> bind(frontiers.catalogTime(), frontiers)
                                    .onErrorComplete()
                                    .flatMap(present -> requireNames(present.query(), frontiers, asOf))
                                    .then(Mono.error(failure)));
        }

        /** A relation knows only its own since. That of the names takes a round trip, so only a refusal asks for it. */
        private Mono<Void> requireNames(Prepared query, Frontiers frontiers, long asOf) {
            return discretion.own(store.catalog()
                    .names(frontiers)
                    .doOnNext(names -> Timing.requireNames(query, names, asOf))
                    .then());
        }

        private Mono<T> attempt(Bound bound, Frontiers frontiers) {
            Prepared query = bound.query();
            troubles = Mono.defer(() -> freshness.notices(query.sources(), frontiers, null, grants));
            // What no waiting would mend is refused first: a bad parameter, a failed relation, a time that is gone.
            List<Expression.Literal> parameters = discretion.own(() -> query.query()
                    .parameters(bound.question().texts(query.query().parameterTypes())));
            if (!query.readsRows()) {
                return execute(
                        query,
                        supervisor -> writer.apply(
                                query.answer(Map.of(), parameters, frontiers.clock(), supervisor, List.of())));
            }
            Timing timing = Timing.choose(query, frontiers, options.asOf(), options.minTime());
            if (barrier != null && timing instanceof Timing.Ready) {
                if (!barrier.hasAsked(query.sources())) {
                    return barrier.ask(query.sources())
                            .then(store.timeline().fresh())
                            .flatMap(this::attempt);
                }
                boolean passed = barrier.isPassed(
                        query.sources(), options.asOf() == null ? query.inputs() : List.of(), frontiers);
                Optional<Mono<Void>> healing = options.asOf() == null ? barrier.heal(query.inputs()) : Optional.empty();
                if (healing.isPresent()) {
                    return healing.get().then(store.timeline().fresh()).flatMap(this::attempt);
                }
                if (!passed) {
                    return Mono.empty();
                }
                timing = Timing.choose(query, frontiers, options.asOf(), Math.max(options.minTime(), barrier.time()));
            }
            if (timing instanceof Timing.Ready ready) {
                return wantsRows
                        ? answer(query, parameters, frontiers, ready.time())
                        : answerWithoutRows(query, frontiers, ready.time());
            }
            return Flux.fromIterable(query.inputs())
                    .filter(input -> options.asOf() == null)
                    .concatMap(input -> input.pluginOutage(store.collections(), frontiers))
                    .next()
                    .flatMap(Mono::<T>error)
                    .switchIfEmpty(await(timing));
        }

        private Mono<T> execute(Prepared query, Function<Supervisor, T> computation) {
            return discretion.own(sitting == null ? runner.compute(query, computation) : sitting.begin(computation));
        }

        private Mono<T> await(Timing timing) {
            if (timing instanceof Timing.Loading loading) {
                progress.waitingFor(
                        "\"" + loading.input().relation().name() + "\" to load",
                        Mono.defer(() -> store.snapshots().all())
                                .mapNotNull(all -> loading.input()
                                        .copied(all)
                                        .map(Copied::describe)
                                        .orElse(null)));
            } else if (timing instanceof Timing.Behind behind) {
                progress.waitingFor(
                        behind.what() + " to reach time " + behind.needed() + "; it is at " + behind.reached());
            }
            return Mono.empty();
        }

        private Mono<T> answerWithoutRows(Prepared query, Frontiers frontiers, long time) {
            return freshness
                    .notices(query.sources(), frontiers, options.maxStaleness(), grants)
                    .map(notices -> writer.apply(
                            new Answer(query.query().fields(), Collections.emptyIterator(), time, notices)));
        }

        private Mono<T> answer(Prepared query, List<Expression.Literal> parameters, Frontiers frontiers, long time) {
            List<Long> ids = query.inputIds();
            return Mono.using(
                    () -> store.readerHolds().open(Reader.READ, ids, time),
                    hold -> compute(query, parameters, frontiers, time)
                            .flatMap(written -> sequel.follow(written, ids, time)
                                    .thenReturn(written)
                                    .onErrorComplete(Reads::isOvertaken)));
        }

        private Mono<T> compute(Prepared query, List<Expression.Literal> parameters, Frontiers frontiers, long time) {
            progress.waitingFor("the query's relations to be read from the store");
            return freshness
                    .notices(query.sources(), frontiers, options.maxStaleness(), grants)
                    .flatMap(notices -> runner.contents(query, frontiers, time, grants)
                            .onErrorComplete(Reads::isOvertaken)
                            .flatMap(contents -> {
                                progress.waitingFor("the query to finish");
                                return execute(
                                        query,
                                        supervisor -> writer.apply(query.answer(
                                                contents,
                                                parameters,
                                                time,
                                                meters.counting(query, supervisor),
                                                notices)));
                            }))
                    .doOnNext(written -> meters.answered(query, System.nanoTime() - startedAt));
        }
    }

    /** Whether a relation was dropped or compacted after the frontiers were read. The next ones show which. */
    public static boolean isOvertaken(Throwable failure) {
        return failure instanceof FreshetException known
                && (known.code() == ErrorCode.NOT_FOUND || known.code() == ErrorCode.COMPACTED);
    }
}
