package dev.freshet.flink.job;

import dev.freshet.flink.spec.JobSpec;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.View;
import dev.freshet.store.Store;
import dev.freshet.store.collection.StoredFrame;
import dev.freshet.store.database.LeaseLostException;
import dev.freshet.store.job.ViewJobs;
import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.store.timeline.Frontiers;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Decides how far the job goes next, and lists what it must read for that. A round comes only when the view cannot advance
 * by itself, and at most two are under way, which bounds what any task has waiting.
 */
final class Rounds {
    private static final long FAR_BEHIND_MICROS = 5_000_000;
    private static final long ROUND_UPDATES = 500_000;
    private static final Duration LEASE_CHECKS = Duration.ofSeconds(5);
    private static final Duration LOADING_CHECKS = Duration.ofMillis(200);

    /** Frames that hold every change up to a time. */
    record Round(List<Share> shares, long through) {}

    private record Seen(Frontiers frontiers, Catalog catalog, View view, CollectionFrontier own) {}

    private final Store store;
    private final JobSpec spec;
    private final Set<Long> relations;

    // Rounds are made one after another.
    private long start;
    private long last;
    private long lastButOne;

    Rounds(Store store, JobSpec spec) {
        this.store = store;
        this.spec = spec;
        this.relations = spec.plan().relations();
    }

    /** Ends when the view or the lease does. */
    Flux<Round> follow() {
        return store.jobs()
                .reportLoaded(spec.lease(), spec.viewId(), false)
                .then(updates()
                        .filter(seen -> seen.frontiers().canStart(seen.view()))
                        .next())
                .flatMapMany(seen ->
                        first(seen).concatWith(loaded().thenMany(updates().concatMap(this::next, 0))))
                .takeUntilOther(Mono.firstWithSignal(
                        store.timeline()
                                .updates(frontiers -> frontiers.isOver(spec.viewId()))
                                .next(),
                        Mono.delay(LEASE_CHECKS)
                                .then(store.leases().check(spec.lease()))
                                .repeat()
                                .next()))
                .onErrorComplete(LeaseLostException.class);
    }

    /** Frontiers under other types are left for the next job, since their rows may hold labels that this one lacks. */
    private Flux<Seen> updates() {
        return store.timeline()
                .updates(frontiers -> !frontiers.isOver(spec.viewId()))
                .concatMap(
                        frontiers -> store.catalog()
                                .at(frontiers.catalogTime())
                                .flatMap(catalog -> Mono.justOrEmpty(catalog.find(View.class, spec.viewId())
                                        .filter(view ->
                                                JobSpec.typesOf(view, catalog).equals(spec.types()))
                                        .map(view -> new Seen(
                                                frontiers,
                                                catalog,
                                                view,
                                                frontiers.collection(view.id()).orElseThrow())))),
                        0);
    }

    /** Frames that were listed during a long load could be compacted away before a reader got to them. */
    private Mono<ViewJobs.Job> loaded() {
        return Mono.delay(LOADING_CHECKS)
                .then(store.jobs().of(spec.viewId()))
                .repeat()
                .filter(ViewJobs.Job::loaded)
                .next();
    }

    private Mono<Round> first(Seen seen) {
        start = seen.own().started() ? seen.own().upper() - 1 : seen.frontiers().readableThrough(seen.view());
        last = start;
        return round(
                seen, List.copyOf(relations), start, input -> store.frames().contents(input, start));
    }

    private Mono<Round> next(Seen seen) {
        long readable = seen.frontiers().readableThrough(seen.view());
        long upper = seen.own().upper();
        long after = last;
        if (upper > readable || readable <= after || upper <= lastButOne) {
            return Mono.empty();
        }
        List<Long> changed = relations.stream()
                .filter(id -> seen.frontiers().collection(id).orElseThrow().lastChange() > after)
                .toList();
        // A backlog is taken in pieces. Each commit wakes the next.
        return Flux.fromIterable(readable - Math.max(after, upper) < FAR_BEHIND_MICROS ? List.<Long>of() : changed)
                .concatMap(id -> store.collections().stretch(id, after, ROUND_UPDATES))
                .reduce(readable, Math::min)
                .flatMap(through -> {
                    lastButOne = after;
                    last = through;
                    return round(seen, changed, through, input -> store.frames().changes(input, after, through));
                });
    }

    private Mono<Round> round(
            Seen seen, List<Long> inputs, long through, Function<Relation, Mono<List<StoredFrame>>> list) {
        return Flux.fromIterable(inputs)
                .concatMap(id -> list.apply(seen.catalog().get(Relation.class, id)))
                .flatMapIterable(frames -> frames)
                .map(frame -> new Share(frame, start))
                .collectList()
                .map(shares -> new Round(shares, through));
    }
}
