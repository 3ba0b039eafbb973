package dev.freshet.catalog.run;

import dev.freshet.catalog.transaction.Handover;
import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.error.RowError;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.Skipping;
import dev.freshet.store.collection.CollectionStore;
import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.store.timeline.Frontiers;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** The errors that fail reads of relations at one instant. A view's include those that reach it from its inputs. */
final class StoredErrors {
    private final CollectionStore collections;
    private final Frontiers frontiers;
    private final Map<Long, Mono<FreshetException>> known = new ConcurrentHashMap<>();

    StoredErrors(CollectionStore collections, Frontiers frontiers) {
        this.collections = collections;
        this.frontiers = frontiers;
    }

    /** Empty if the relation has none, or has not loaded. */
    Mono<FreshetException> first(Relation relation) {
        return known.computeIfAbsent(
                relation.id(),
                id -> Mono.justOrEmpty(frontiers.collection(id).filter(CollectionFrontier::started))
                        .flatMap(frontier -> collections.errors(relation, frontier.upper() - 1))
                        .publishOn(Schedulers.boundedElastic())
                        .map(stored -> Skipping.apply(relation, stored))
                        .filter(failing -> !failing.isEmpty())
                        .map(failing ->
                                RowError.read(failing.batches().get(0), 0).toException())
                        .onErrorResume(
                                FreshetException.class,
                                failure -> failure.code() == ErrorCode.DAMAGED_DATA
                                        ? Mono.just(failure)
                                        : Mono.error(failure))
                        .cache());
    }

    /** Refuses a swap that would turn a name's answers into errors. A name that fails already has nothing to lose. */
    Mono<Void> requireAnswersAfter(Handover handover) {
        Mono<Boolean> failsAlready =
                Flux.fromIterable(handover.before()).concatMap(this::first).hasElements();
        return Flux.fromIterable(handover.arriving())
                .concatMap(relation -> first(relation).map(cause -> refusal(handover, relation, cause)))
                .next()
                .filterWhen(refusal -> failsAlready.map(fails -> !fails))
                .flatMap(Mono::error);
    }

    private static FreshetException refusal(Handover handover, Relation failing, FreshetException cause) {
        String through = failing.name().equals(handover.name()) ? "" : " through \"" + failing.name() + "\"";
        return new FreshetException(
                        cause.code(),
                        "reads of \"" + handover.name() + "\" would fail" + through + ", so nothing was changed: "
                                + cause.detail())
                .withHint("Mend the rows or the definition, and swap again.");
    }
}
