package dev.freshet.query.view;

import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.dataflow.operator.Supervisor;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.run.Contents;
import dev.freshet.dataflow.run.Dataflow;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.View;
import dev.freshet.query.memory.MemoryBudget;
import dev.freshet.query.replica.Follower;
import dev.freshet.query.replica.Replicas;
import dev.freshet.service.work.Workers;
import dev.freshet.sql.bind.Names;
import dev.freshet.sql.planner.Planner;
import dev.freshet.store.Store;
import dev.freshet.store.collection.CollectionStatistics;
import dev.freshet.store.collection.TimedDelta;
import dev.freshet.store.timeline.Frontiers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A view's dataflow, attached to its inputs. It writes nothing, and takes one call at a time. */
final class Computation {
    private final Dataflow dataflow;
    private final RowOrder order;
    private final Map<Long, Follower> inputs;
    private final Workers workers;
    private final MemoryBudget.Account memory;
    private final ViewMeters meters;

    /** What the stored view lacks of the dataflow's answer. It goes out with the next change. */
    private Delta correction;

    private boolean tidy;

    private Computation(
            Dataflow dataflow,
            RowOrder order,
            Map<Long, Follower> inputs,
            Workers workers,
            MemoryBudget.Account memory,
            ViewMeters meters) {
        this.meters = meters;
        this.memory = memory;
        this.dataflow = dataflow;
        this.order = order;
        this.inputs = inputs;
        this.workers = workers;
        this.correction = Delta.empty(order);
    }

    /** Plans the view, and loads its inputs at a time that {@code frontiers} show to be readable. */
    static Mono<Computation> prepare(
            Store store,
            Replicas replicas,
            Workers workers,
            MemoryBudget.Account memory,
            ViewMeters meters,
            View view,
            Frontiers frontiers,
            long time) {
        RowOrder order = RowOrder.of(view.types(), view.key());
        return store.catalog()
                .at(frontiers.catalogTime())
                .flatMap(catalog -> store.collections()
                        .statistics()
                        .flatMap(statistics -> workers.call(() -> build(view, order, catalog, statistics, memory)))
                        .flatMap(dataflow -> Flux.fromIterable(view.inputs())
                                .flatMap(id -> Follower.start(
                                                replicas.of(catalog.get(Relation.class, id)),
                                                frontiers.collection(id).orElseThrow(),
                                                time,
                                                dataflow.sharedArrangements().getOrDefault(id, Set.of()))
                                        .map(follower -> Map.entry(id, follower)))
                                .collectMap(Map.Entry::getKey, Map.Entry::getValue)
                                .map(inputs -> new Computation(dataflow, order, inputs, workers, memory, meters))));
    }

    static Plan plan(View view, Catalog catalog, Map<Long, CollectionStatistics> sizes) {
        Names names = Names.boundBy(
                view, catalog, id -> sizes.containsKey(id) ? sizes.get(id).rowCount() : 0);
        return Planner.planView(view, names).plan();
    }

    private static Dataflow build(
            View view, RowOrder order, Catalog catalog, Map<Long, CollectionStatistics> sizes, Supervisor supervisor) {
        Map<Long, List<List<Integer>>> arrangedKeys = new HashMap<>();
        for (long id : view.inputs()) {
            List<List<Integer>> keys = new ArrayList<>();
            keys.add(catalog.get(Relation.class, id).key());
            keys.addAll(Replicas.indexKeys(catalog, id));
            arrangedKeys.put(id, keys);
        }
        return new Dataflow(plan(view, catalog, sizes), order, arrangedKeys, supervisor);
    }

    /** The whole answer, for a view that has stored nothing. */
    Mono<Delta> start(long time) {
        return compute(() -> dataflow.start(contents(), time));
    }

    /**
     * Rebuilds operator state for a view whose stored deltas sum to {@code stored}. The answer differs from that only if
     * the version that wrote it computed something else.
     */
    Mono<Void> resume(List<Delta> stored, long time) {
        return compute(() -> correction = Delta.merge(
                        order,
                        List.of(
                                dataflow.start(contents(), time),
                                Delta.merge(order, stored).negate())))
                .then();
    }

    /** A delta, perhaps an empty one, for each time up to {@code through} at which an input changed or the dataflow woke. */
    Mono<List<TimedDelta>> advance(Frontiers frontiers, long through) {
        Map<Long, Contents> before = contents();
        return Flux.fromIterable(inputs.entrySet())
                .flatMap(input -> input.getValue()
                        .advance(frontiers.collection(input.getKey()).orElseThrow(), through, workers)
                        .map(versions -> Map.entry(input.getKey(), versions)))
                .collectMap(Map.Entry::getKey, Map.Entry::getValue)
                .map(versions -> new Moments(before, versions, through))
                .flatMap(moments -> moments.isOver(wakeTime()) ? Mono.just(List.of()) : compute(() -> step(moments)));
    }

    /** When the answer may change next though no input does. */
    long wakeTime() {
        return dataflow.wakeTime();
    }

    /** Spends idle time on operator state, so that it shrinks to the live rows. */
    Mono<Void> compact(long budgetRows) {
        return tidy
                ? Mono.empty()
                : workers.run(() -> {
                    tidy = !dataflow.compact(budgetRows);
                    meters.holding(dataflow.retainedBytes());
                });
    }

    private <T> Mono<T> compute(Supplier<T> work) {
        return workers.call(() -> {
            try (memory) {
                T result = work.get();
                meters.holding(dataflow.retainedBytes());
                return result;
            }
        });
    }

    private List<TimedDelta> step(Moments moments) {
        List<TimedDelta> deltas = new ArrayList<>();
        while (!moments.isOver(wakeTime())) {
            Moments.Moment moment = moments.next(wakeTime());
            long start = System.nanoTime();
            deltas.add(step(moment));
            meters.stepped(moment.updateCount(), System.nanoTime() - start);
        }
        return deltas;
    }

    private TimedDelta step(Moments.Moment moment) {
        Delta change = dataflow.step(moment.inputs(), moment.time());
        if (!correction.isEmpty()) {
            change = Delta.merge(order, List.of(correction, change));
            correction = Delta.empty(order);
        }
        tidy = false;
        return new TimedDelta(moment.time(), change);
    }

    private Map<Long, Contents> contents() {
        Map<Long, Contents> contents = new HashMap<>();
        inputs.forEach((id, follower) -> contents.put(id, follower.contents()));
        return contents;
    }
}
