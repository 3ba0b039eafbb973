package dev.freshet.query.feed;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.query.memory.MemoryBudget;
import dev.freshet.query.read.Discretion;
import dev.freshet.query.read.Progress;
import dev.freshet.query.read.Question;
import dev.freshet.query.read.Reads;
import dev.freshet.query.replica.Replicas;
import dev.freshet.query.rows.Selection;
import dev.freshet.query.system.SystemRelations;
import dev.freshet.service.run.Shutdown;
import dev.freshet.service.work.Workers;
import dev.freshet.sql.bind.Names;
import dev.freshet.store.Store;
import dev.freshet.store.timeline.Frontiers;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.util.retry.Retry;

/** Serves change feeds. It stops before the web server does, so that each feed can end with a line that says where to resume. */
public final class Feeds implements SmartLifecycle {
    static final Duration TICK = Duration.ofMillis(250);

    /**
     * What clients may cost.
     *
     * @param patience how long a client may take nothing before it is cut
     * @param sharedBytes the heap for the recent updates of all topics
     */
    public record Limits(Duration patience, long sharedBytes) {}

    private final Store store;
    private final Reads reads;
    private final Inputs inputs;
    private final Meanings meanings;
    private final Subscriber.Services services;
    private final Set<Subscriber> subscribers = ConcurrentHashMap.newKeySet();
    private volatile Catalog newestCatalog = Catalog.EMPTY;
    private volatile Disposable upkeep = Disposables.disposed();

    public Feeds(
            Store store,
            Reads reads,
            Replicas replicas,
            Workers workers,
            Workers broadcastWorkers,
            MemoryBudget memory,
            Limits limits) {
        this.store = store;
        this.reads = reads;
        this.inputs = new Inputs(store, replicas);
        this.meanings = new Meanings(store.catalog(), workers);
        this.services = new Subscriber.Services(
                new Cursor.Tools(inputs, meanings, workers, memory),
                new Broadcasts(store, broadcastWorkers, limits.sharedBytes()),
                limits.patience(),
                () -> newestCatalog);
    }

    /**
     * Runs a feed until it ends or the subscriber leaves. It fails only if the feed cannot start: later, a failure is its
     * last line.
     *
     * @param accept is subscribed to once the feed can start
     */
    public Mono<Void> serve(FeedRequest request, Mono<Outlet> accept) {
        return Mono.using(
                Disposables::composite,
                claims -> Mono.defer(() -> open(request, claims))
                        // The next attempt finds what has become of a relation that was replaced or compacted
                        // meanwhile.
                        .retryWhen(Retry.max(2)
                                .filter(Reads::isOvertaken)
                                .onRetryExhaustedThrow((spec, last) -> last.failure()))
                        .flatMap(opening -> accept.map(outlet -> new Subscriber(request, opening, outlet, services)))
                        .flatMap(subscriber ->
                                run(subscriber, request.start().caller().expires())),
                Disposable::dispose);
    }

    public int subscriberCount() {
        return subscribers.size();
    }

    @Override
    public void start() {
        upkeep = Disposables.composite(
                store.catalog().updates().subscribe(catalog -> newestCatalog = catalog),
                Flux.interval(TICK).subscribe(tick -> {
                    long now = System.nanoTime();
                    subscribers.forEach(subscriber -> subscriber.wakeIfQuiet(now));
                }));
    }

    @Override
    public void stop() {
        upkeep.dispose();
        subscribers.forEach(subscriber -> subscriber.stop(Shutdown.failure()));
    }

    @Override
    public boolean isRunning() {
        return !upkeep.isDisposed();
    }

    private Mono<Opening> open(FeedRequest request, Disposable.Composite claims) {
        Progress progress = new Progress(request.start().timeout());
        progress.waitingFor("the relation to be read from the store");
        return reads.timeOf(names -> question(request.topic().selection(), names), request.start())
                .flatMap(time -> {
                    if (time > request.until()) {
                        throw new FreshetException(
                                        ErrorCode.INVALID_PARAMETER,
                                        "until " + request.until() + " is before the feed's start at " + time)
                                .withHint("Start it earlier, with asOf or after.");
                    }
                    return progress.limit(
                                    store.timeline()
                                            .fresh()
                                            .flatMap(frontiers -> open(request, frontiers, time, claims)),
                                    Flux.empty())
                            .onErrorMap(failure -> Discretion.withhold(
                                    failure, request.start().caller().grants()));
                });
    }

    private Mono<Opening> open(FeedRequest request, Frontiers frontiers, long time, Disposable.Composite claims) {
        Updates updates = new Updates(request.topic());
        return store.catalog()
                .at(frontiers.catalogTime())
                .flatMap(present -> meanings.at(request.topic().selection(), time, present))
                .flatMap(meaning -> {
                    Claim claim = new Claim(store.readerHolds(), meaning.ids(), time);
                    if (!claims.add(claim::close)) {
                        claim.close();
                    }
                    Mono<Opening> opening = request.resumes()
                            ? inputs.contentsAtHand(meaning, frontiers, time)
                                    .singleOptional()
                                    .map(contents -> new Opening(
                                            updates.resumption(meaning, time), contents.orElse(null), true, claim))
                            : inputs.contents(meaning, frontiers, time)
                                    .map(contents -> new Opening(
                                            updates.start(new Updates.State(meaning, contents, time)),
                                            contents,
                                            false,
                                            claim));
                    return claim.secure().then(opening).doOnError(failure -> claim.close());
                });
    }

    private static Question question(Selection selection, Names names) {
        if (SystemRelations.isSystem(selection.table(names).id())) {
            throw new FreshetException(
                            ErrorCode.UNSUPPORTED,
                            "\"" + selection.relation() + "\" is a system relation, which has no feed")
                    .withHint("Read its rows.");
        }
        return new Question(selection.sql(names), List.of());
    }

    private Mono<Void> run(Subscriber subscriber, @Nullable Instant tokenExpires) {
        subscribers.add(subscriber);
        if (isRunning()) {
            subscriber.wake();
        } else {
            subscriber.stop(Shutdown.failure());
        }
        Disposable expiry = tokenExpires == null ? Disposables.disposed() : endAt(tokenExpires, subscriber);
        return subscriber.over().doFinally(signal -> {
            expiry.dispose();
            subscribers.remove(subscriber);
            subscriber.stop(null);
        });
    }

    private static Disposable endAt(Instant tokenExpires, Subscriber subscriber) {
        long millis = Math.max(0, Duration.between(Instant.now(), tokenExpires).toMillis());
        return Schedulers.parallel()
                .schedule(
                        () -> subscriber.stop(new FreshetException(ErrorCode.UNAUTHENTICATED, "the token has expired")
                                .withHint("Get a new one, and resume after the last progress line.")),
                        millis,
                        TimeUnit.MILLISECONDS);
    }
}
