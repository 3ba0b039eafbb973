package dev.freshet.catalog.transaction;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.CatalogObject;
import dev.freshet.model.catalog.Phase;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.service.health.Lineage;
import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.store.timeline.Frontiers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * What a transaction must wait for before it changes the meaning of a name. If any of that is new, all its new objects are
 * staged: they load unseen, while the old ones still serve.
 */
public final class Staging {
    private final Transaction transaction;
    private final List<CatalogObject> objects;
    private final List<Relation> awaited;

    /** For a transaction that has run all its statements. */
    public Staging(Transaction transaction) {
        this.transaction = transaction;
        this.objects = transaction.replacesAnything() ? transaction.created() : List.of();
        this.awaited = transaction.awaited();
    }

    /** Whether this waits for all that another run of the request must. */
    public boolean covers(Transaction again) {
        return awaited.stream()
                .map(Relation::id)
                .toList()
                .containsAll(again.awaited().stream().map(Relation::id).toList());
    }

    public List<Handover> handovers() {
        return transaction.handovers();
    }

    /** How a timeout speaks of an awaited relation. */
    public String describe(Relation relation) {
        return (objects.contains(relation) ? "the new " : "") + "\"" + relation.name() + "\"";
    }

    /** A catalog with the objects staged in it, which count as abandoned after {@code lifetime}. */
    public Catalog addTo(Catalog catalog, Duration lifetime) {
        Phase staged = new Phase.Staged(TimeUnit.MICROSECONDS.convert(lifetime));
        List<Catalog.Entry> entries = new ArrayList<>(catalog.entries());
        objects.forEach(object -> entries.add(new Catalog.Entry(object, catalog.time(), staged)));
        return new Catalog(catalog.time(), transaction.draft().nextId(), entries);
    }

    /** A catalog without those of the objects that are still staged. */
    public Catalog removeFrom(Catalog catalog) {
        return catalog.retain(entry -> !(entry.phase() instanceof Phase.Staged && objects.contains(entry.object())));
    }

    /** The request, run again on a later catalog. Empty unless that makes exactly the objects that are staged there. */
    public Optional<Transaction> confirm(Catalog latest) {
        if (!objects.stream()
                .allMatch(
                        object -> latest.find(CatalogObject.class, object.id()).isPresent())) {
            return Optional.empty();
        }
        Transaction again = transaction.rebase(
                latest,
                new IdRange(transaction.base().nextId(), transaction.draft().nextId()));
        boolean same = again.advance().isEmpty() && again.created().equals(objects) && covers(again);
        return same ? Optional.of(again) : Optional.empty();
    }

    /**
     * An awaited relation that is not complete through {@code time}, or that nothing feeds. There is none if another transaction has removed one,
     * since waiting is then of no use.
     *
     * @throws FreshetException if one has failed, or something that it reads has
     */
    public Optional<Relation> behind(Frontiers frontiers, long time) {
        if (!awaited.stream()
                .allMatch(relation -> frontiers.collection(relation.id()).isPresent())) {
            return Optional.empty();
        }
        List<Relation> needed = awaited.stream()
                .filter(relation -> !isExcused(relation, frontiers))
                .toList();
        needed.forEach(relation -> requireHealthy(relation, frontiers));
        return needed.stream()
                .filter(relation -> {
                    CollectionFrontier frontier =
                            frontiers.collection(relation.id()).orElseThrow();
                    return frontier.upper() <= time || (relation instanceof Subsource && frontier.fedBy() == 0);
                })
                .findFirst();
    }

    /** Whether an upstream table has changed under what is staged. No repair comes for that: it is staged again. */
    public boolean isSpoiled(Frontiers frontiers, Catalog latest) {
        return readsRetyped(latest)
                || objects.stream()
                        .anyMatch(object -> object instanceof Subsource subsource
                                ? frontiers
                                        .collection(subsource.mirrorId())
                                        .filter(CollectionFrontier::stale)
                                        .isPresent()
                                : frontiers
                                        .collection(object.id())
                                        .filter(mirror -> mirror.driftedAt() > 0)
                                        .isPresent());
    }

    /** Whether an enum has grown in a live relation that a staged view reads, which would fail on the new label. */
    private boolean readsRetyped(Catalog latest) {
        return latest.time() > transaction.base().time()
                && objects.stream()
                        .flatMap(object -> object.dependencies().stream())
                        .flatMap(id -> transaction.base().find(Relation.class, id).stream())
                        .anyMatch(input -> latest.find(Relation.class, input.id())
                                .filter(now -> !now.types().equals(input.types()))
                                .isPresent());
    }

    /** A view that fails before a failover and after it does not stop it, or two aliases under one view would block each other. */
    private boolean isExcused(Relation relation, Frontiers frontiers) {
        return transaction.isFailover()
                && objects.contains(relation)
                && fails(transaction.draft(), relation, frontiers)
                && transaction
                        .base()
                        .relation(relation.name())
                        .filter(old -> fails(transaction.base(), old, frontiers))
                        .isPresent();
    }

    private static boolean fails(Catalog catalog, Relation relation, Frontiers frontiers) {
        return Lineage.of(catalog, relation).presentFailure(frontiers).isPresent();
    }

    private void requireHealthy(Relation relation, Frontiers frontiers) {
        for (Relation member : transaction.draft().behind(Relation.class, relation)) {
            FreshetException cause = member instanceof Subsource subsource && subsource.broken() != null
                    ? new FreshetException(ErrorCode.UPSTREAM_CHANGED, subsource.broken())
                    : frontiers
                            .collection(member.id())
                            .map(CollectionFrontier::failure)
                            .map(CollectionFrontier.Failure::error)
                            .orElse(null);
            if (cause != null) {
                FreshetException refusal = new FreshetException(
                        cause.code(),
                        (objects.contains(relation) ? "the new " : "") + ObjectNames.of(relation)
                                + " cannot be computed, so nothing was changed: " + cause.detail());
                throw cause.hint() == null ? refusal : refusal.withHint(cause.hint());
            }
        }
    }
}
