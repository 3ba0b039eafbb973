package dev.freshet.query.verify;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.dataflow.run.Contents;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.query.memory.MemoryBudget;
import dev.freshet.query.read.Answer;
import dev.freshet.query.read.Progress;
import dev.freshet.query.read.Reads;
import dev.freshet.query.replica.Replicas;
import dev.freshet.service.api.CatalogApi;
import dev.freshet.service.api.CatalogApi.Twin;
import dev.freshet.service.health.Lineage;
import dev.freshet.service.work.Workers;
import dev.freshet.sql.parse.Statements;
import dev.freshet.sql.render.TargetText;
import dev.freshet.sql.syntax.Statement;
import dev.freshet.store.Store;
import dev.freshet.store.source.SourceStatus;
import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.store.timeline.Frontiers;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Runs {@code VERIFY SUBSOURCE}: has a twin staged, waits for it, compares, and has it removed. */
public final class Verifier {
    /** Each costs a copy of its table, upstream and here. */
    private static final int MOST_AT_ONCE = 4;

    /** The answer waits no longer for the twin's removal, which upkeep then does. */
    private static final Duration REMOVAL_TIMEOUT = Duration.ofSeconds(10);

    private static final Duration RESTART_DELAY = Duration.ofMillis(200);

    private final Store store;
    private final CatalogApi catalogs;
    private final Replicas replicas;
    private final Workers workers;
    private final MemoryBudget memory;
    private final Semaphore places = new Semaphore(MOST_AT_ONCE);

    public Verifier(Store store, CatalogApi catalogs, Replicas replicas, Workers workers, MemoryBudget memory) {
        this.store = store;
        this.catalogs = catalogs;
        this.replicas = replicas;
        this.workers = workers;
        this.memory = memory;
    }

    /** Empty unless the text is exactly one {@code VERIFY}. */
    public Mono<Statement.Verify> recognize(String sql) {
        return workers.call(() -> Statements.parse(sql))
                .filter(statements -> statements.size() == 1)
                .map(statements -> statements.get(0))
                .ofType(Statement.Verify.class);
    }

    /** The differences from upstream. The work stops at the timeout, or when the subscriber leaves. */
    public Mono<Answer> verify(Statement.Verify statement, Duration timeout) {
        return Mono.using(this::takePlace, place -> new Verification(statement, timeout).run(), Semaphore::release);
    }

    private Semaphore takePlace() {
        if (!places.tryAcquire()) {
            throw new FreshetException(ErrorCode.TOO_BUSY, MOST_AT_ONCE + " subsources are already being verified");
        }
        return places;
    }

    /** The frontiers, with their catalog. */
    private record State(Catalog catalog, Frontiers frontiers) {
        CollectionFrontier frontier(long id) {
            return frontiers.collection(id).orElseThrow();
        }

        /** Whether it shows its table: it has loaded, is not healing, and awaits no resync. */
        boolean isFed(Subsource subsource) {
            return frontier(subsource.id()).fedBy() != 0
                    && !frontier(subsource.mirrorId()).stale();
        }

        /** Whether a twin is loading or sound. Nothing repairs one, so a change upstream breaks it. */
        boolean isUsable(Subsource twin) {
            return catalog.find(Subsource.class, twin.id()).filter(twin::equals).isPresent()
                    && (frontier(twin.id()).started()
                            ? isFed(twin)
                            : !frontier(twin.mirrorId()).stale());
        }
    }

    /** One request. A resync, or a new definition under the name, makes it start again with another twin. */
    private final class Verification {
        private final Statement.Verify statement;
        private final Duration timeout;
        private final Progress progress;

        Verification(Statement.Verify statement, Duration timeout) {
            this.statement = statement;
            this.timeout = timeout;
            this.progress = new Progress(timeout);
        }

        Mono<Answer> run() {
            Mono<Answer> attempts = states().concatMap(this::settled, 0)
                    .next()
                    .flatMap(this::attempt)
                    .repeatWhenEmpty(restarts -> restarts.delayElements(RESTART_DELAY));
            return progress.limit(attempts, Flux.empty());
        }

        private Flux<State> states() {
            return Flux.concat(store.timeline().fresh(), store.timeline().updates())
                    .concatMap(
                            frontiers -> store.catalog()
                                    .at(frontiers.catalogTime())
                                    .map(catalog -> new State(catalog, frontiers)),
                            0);
        }

        /** The subsource, unless it is loading or waits for a resync. */
        private Mono<Subsource> settled(State state) {
            Subsource subsource = require(state);
            String delay = subsource.plugin() == null ? "to resync" : "to resync, or its plugin to catch up";
            waitFor(subsource, state.frontier(subsource.id()).started() ? delay : "to load");
            return state.isFed(subsource) ? Mono.just(subsource) : refuseOutage(subsource, state);
        }

        /** Fails if its plugin cannot run, and is otherwise empty. */
        private <T> Mono<T> refuseOutage(Subsource subsource, State state) {
            return Lineage.of(state.catalog(), subsource)
                    .pluginOutage(store.collections(), state.frontiers())
                    .flatMap(Mono::error);
        }

        private Mono<Answer> attempt(Subsource subsource) {
            waitFor(subsource, "to be copied from upstream again");
            // A caller that leaves does not cancel the call, so the twin that it makes is always known and removed.
            Mono<Twin> staging = catalogs.stageTwin(new CatalogApi.TwinRequest(subsource.id(), timeout))
                    .cache();
            return Mono.usingWhen(
                    Mono.just(staging),
                    staged -> staged.flatMap(twin -> states().filter(
                                    state -> state.catalog().time() >= twin.time())
                            .filter(state -> isOutdated(subsource, twin, state)
                                    || state.frontier(twin.id()).started())
                            .next()
                            .flatMap(state -> isOutdated(subsource, twin, state)
                                    ? Mono.justOrEmpty(state.catalog().find(Subsource.class, twin.id()))
                                            .flatMap(copy -> refuseOutage(copy, state))
                                    : compare(subsource, state.catalog().get(Subsource.class, twin.id()), state))),
                    staged -> staged.flatMap(catalogs::removeTwin)
                            .timeout(REMOVAL_TIMEOUT)
                            .onErrorComplete());
        }

        private boolean isOutdated(Subsource subsource, Twin twin, State state) {
            return !require(state).equals(subsource)
                    || !state.isFed(subsource)
                    || !state.isUsable(subsource.twin(twin.id(), twin.mirrorId()));
        }

        private Mono<Answer> compare(Subsource subsource, Subsource twin, State state) {
            progress.waitingFor("the comparison to finish");
            CollectionFrontier ours = state.frontier(subsource.id());
            CollectionFrontier theirs = state.frontier(twin.id());
            long time = Math.min(ours.upper(), theirs.upper()) - 1;
            return Mono.zip(contents(subsource, ours, time), contents(twin, theirs, time))
                    .onErrorComplete(Reads::isOvertaken)
                    .flatMap(both -> workers.call(() -> {
                        try (MemoryBudget.Account account = memory.newAccount()) {
                            return Report.of(subsource, both.getT1(), both.getT2(), time, account);
                        }
                    }));
        }

        /** The errors come from the store, since a replica lacks those that are skipped. */
        private Mono<Contents> contents(Subsource subsource, CollectionFrontier frontier, long time) {
            return replicas.of(subsource)
                    .at(frontier, time, List.of())
                    .zipWith(
                            store.collections().errors(subsource, time),
                            (rows, errors) -> new Contents(rows.arrangements(), errors));
        }

        /** Refuses what no waiting would mend. */
        private Subsource require(State state) {
            QualifiedName name = statement.subsource();
            state.catalog().alias(name).ifPresent(alias -> {
                throw new FreshetException(
                                ErrorCode.INVALID_STATEMENT, "\"" + name + "\" is an alias, and has no upstream table")
                        .withHint("Verify the subsources behind it. It stands for " + TargetText.render(alias.target())
                                + ".")
                        .at(statement.position());
            });
            Relation relation = state.catalog()
                    .relation(name)
                    .orElseThrow(() -> new FreshetException(
                                    ErrorCode.UNKNOWN_NAME, "subsource \"" + name + "\" does not exist")
                            .at(statement.position()));
            if (!(relation instanceof Subsource subsource)) {
                throw new FreshetException(
                                ErrorCode.INVALID_STATEMENT, "\"" + name + "\" is a view, and has no upstream table")
                        .withHint("Verify the subsources that it reads.")
                        .at(statement.position());
            }
            if (subsource.broken() != null) {
                throw new FreshetException(
                        ErrorCode.UPSTREAM_CHANGED, "\"" + name + "\" cannot be verified: " + subsource.broken());
            }
            Source source = state.catalog().get(Source.class, subsource.sourceId());
            if (source.paused()) {
                throw new FreshetException(
                                ErrorCode.NOT_READY,
                                "\"" + name + "\" cannot be verified while source \"" + source.name() + "\" is paused")
                        .withHint("Resume it with ALTER SOURCE ... RESUME.");
            }
            return subsource;
        }

        private void waitFor(Subsource subsource, String what) {
            progress.waitingFor(
                    "\"" + subsource.name() + "\" " + what,
                    Mono.defer(() -> store.statuses().all())
                            .mapNotNull(all -> all.get(subsource.sourceId()))
                            .mapNotNull(SourceStatus::failure)
                            .map(FreshetException::detail));
        }
    }
}
