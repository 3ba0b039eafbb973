package dev.freshet.catalog.run;

import dev.freshet.catalog.transaction.Transaction;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.Alias;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.Target;
import dev.freshet.model.command.Command;
import dev.freshet.service.health.Lineage;
import dev.freshet.service.health.SourceHealth;
import dev.freshet.store.Store;
import dev.freshet.store.source.SourceStatus;
import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.store.timeline.Frontiers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Judges the members of {@code FOR ANY} aliases, in one catalog or draft and at one instant. */
final class MemberHealth {

    private final Catalog catalog;
    private final Frontiers frontiers;
    private final Mono<Map<Long, SourceStatus>> statuses;
    private final StoredErrors errors;

    MemberHealth(Store store, Catalog catalog, Frontiers frontiers) {
        this.errors = new StoredErrors(store.collections(), frontiers);
        this.catalog = catalog;
        this.frontiers = frontiers;
        this.statuses = Mono.defer(store.statuses()::all).cache();
    }

    /** The swaps that start a transaction's new targets on healthy members. */
    static Mono<List<Command.ServeMember>> firstSwaps(Store store, Transaction transaction) {
        List<Alias> aliases = transaction.retargeted().stream()
                .filter(alias -> alias.target().kind() == Target.Kind.ANY)
                .toList();
        return aliases.isEmpty()
                ? Mono.just(List.of())
                : store.timeline()
                        .fresh()
                        .map(frontiers -> new MemberHealth(store, transaction.outcome(), frontiers))
                        .flatMap(health -> Flux.fromIterable(aliases)
                                .concatMap(health::swap)
                                .collectList())
                        .publishOn(Schedulers.boundedElastic());
    }

    /** The swap to an alias's first healthy member. Empty if that one serves already, or if there is none. */
    Mono<Command.ServeMember> swap(Alias alias) {
        Duration limit = alias.target().maxStaleness();
        return limit == null ? Mono.empty() : swap(alias, limit, List.of());
    }

    /** Goes on after the members that have been found unhealthy, each of which has given one trouble. */
    private Mono<Command.ServeMember> swap(Alias alias, Duration limit, List<String> troubles) {
        List<QualifiedName> members = alias.target().members();
        int index = troubles.size();
        if (index == members.size()) {
            return Mono.empty();
        }
        QualifiedName member = members.get(index);
        return Flux.fromStream(() -> relationsOf(member).distinct())
                .concatMap(relation -> trouble(relation, limit))
                .next()
                .singleOptional()
                .flatMap(trouble -> {
                    if (trouble.isPresent()) {
                        return swap(
                                alias,
                                limit,
                                Stream.concat(troubles.stream(), trouble.stream())
                                        .toList());
                    }
                    if (index == alias.serving()) {
                        return Mono.empty();
                    }
                    String reason =
                            index < alias.serving() ? "it is healthy, and comes first" : String.join("; ", troubles);
                    return Mono.just(new Command.ServeMember(alias.name(), member, reason));
                });
    }

    /** What a read of a name goes to. */
    private Stream<Relation> relationsOf(QualifiedName name) {
        return catalog.alias(name)
                .map(alias -> alias.target().kind() == Target.Kind.ANY
                        ? List.of(alias.target().members().get(alias.serving()))
                        : alias.target().names())
                .map(names -> names.stream().flatMap(this::relationsOf))
                .orElseGet(() -> catalog.relation(name).stream());
    }

    /** Why a relation should not serve. Empty if it is healthy. */
    private Mono<String> trouble(Relation relation, Duration limit) {
        Lineage lineage = Lineage.of(catalog, relation);
        Optional<FreshetException> failure = lineage.presentFailure(frontiers);
        if (failure.isPresent()) {
            return Mono.just(failure.get().detail());
        }
        CollectionFrontier frontier = frontiers.collections().get(relation.id());
        String subject = "\"" + relation.name() + "\"";
        if (frontier == null || !frontier.started() || lineage.isHealing(frontiers)) {
            return Mono.just(subject + " is loading");
        }
        return staleness(relation, limit)
                .map(cause -> subject + " is stale: " + cause)
                .switchIfEmpty(errors.first(relation).map(cause -> subject + " has an error: " + cause.detail()));
    }

    private Mono<String> staleness(Relation relation, Duration limit) {
        return statuses.flatMap(all -> Mono.justOrEmpty(catalog.sourcesBehind(relation).stream()
                .flatMap(source -> Stream.of(SourceHealth.of(source, all, catalog, frontiers))
                        .filter(status -> SourceHealth.isStale(status, limit))
                        .map(status -> SourceHealth.describe(source, status)))
                .findFirst()));
    }
}
