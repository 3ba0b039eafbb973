package dev.freshet.query.read;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.error.RowError;
import dev.freshet.dataflow.operator.Supervisor;
import dev.freshet.dataflow.run.Contents;
import dev.freshet.model.catalog.Relation;
import dev.freshet.query.memory.MemoryBudget;
import dev.freshet.query.replica.Replicas;
import dev.freshet.query.system.SystemRelations;
import dev.freshet.service.security.Grants;
import dev.freshet.service.work.Workers;
import dev.freshet.store.timeline.Frontiers;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Gathers a query's inputs at its time, and computes its answer. */
final class Runner {
    /** How many batches a lookup may handle before it counts as a long read. */
    private static final int LOOKUP_BATCHES = 8;

    private final Replicas replicas;
    private final SystemRelations system;
    private final Workers workers;
    private final MemoryBudget memory;

    Runner(Replicas replicas, SystemRelations system, Workers workers, MemoryBudget memory) {
        this.replicas = replicas;
        this.system = system;
        this.workers = workers;
        this.memory = memory;
    }

    /** Every relation that the query names, at a time that {@code frontiers} show to be readable. */
    Mono<Map<Long, Contents>> contents(Prepared query, Frontiers frontiers, long time, Grants grants) {
        List<Long> ids = query.query().relations();
        if (ids.size() == 1) {
            return contents(ids.get(0), query, frontiers, time, grants).map(contents -> Map.of(ids.get(0), contents));
        }
        return Flux.fromIterable(ids)
                .flatMap(id -> contents(id, query, frontiers, time, grants).map(contents -> Map.entry(id, contents)))
                .collectMap(Map.Entry::getKey, Map.Entry::getValue);
    }

    /**
     * Runs a computation, giving it what it must call between batches. A lookup is first tried on the caller's thread,
     * which must be no event loop: that saves it a hand-over, and it never queues behind long reads.
     */
    <T> Mono<T> compute(Prepared query, Function<Supervisor, T> computation) {
        Mono<T> onWorkers = workers.call(() -> {
            try (MemoryBudget.Account account = memory.newAccount()) {
                return computation.apply(account);
            }
        });
        return query.lookup()
                ? Mono.fromSupplier(() -> computation.apply(new Budget()))
                        .onErrorResume(CancellationException.class, spent -> onWorkers)
                : onWorkers;
    }

    Sitting newSitting() {
        return new Sitting(workers, memory);
    }

    private Mono<Contents> contents(long id, Prepared query, Frontiers frontiers, long time, Grants grants) {
        if (SystemRelations.isSystem(id)) {
            return system.contents(id, query.catalog(), frontiers, grants);
        }
        // An earlier catalog's index may be gone, and is not worth building for one read.
        Set<List<Integer>> keys = query.catalog().time() == frontiers.catalogTime()
                ? query.seekKeys().getOrDefault(id, Set.of())
                : Set.of();
        Relation relation = query.catalog().get(Relation.class, id);
        return replicas.of(relation)
                .at(frontiers.collection(id).orElseThrow(), time, keys)
                .doOnNext(contents -> refuseErrors(relation, contents));
    }

    private static void refuseErrors(Relation relation, Contents contents) {
        if (!contents.errors().isEmpty()) {
            RowError first = RowError.read(contents.errors().batches().get(0), 0);
            String name = relation.name().toString();
            throw new FreshetException(first.code(), "\"" + name + "\" cannot be read: " + first.causeIn(name))
                    .withHint(
                            first.code() == ErrorCode.UPSTREAM_CHANGED
                                    ? "It can be read again once upstream has what it reads. Its past can be read with asOf."
                                    : "It can be read again once the upstream rows at fault are mended.");
        }
    }

    private static final class Budget implements Supervisor {
        private int batches;

        @Override
        public void check(long heldBytes) {
            if (++batches > LOOKUP_BATCHES) {
                throw new CancellationException();
            }
        }
    }
}
