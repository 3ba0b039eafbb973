package dev.freshet.catalog.run;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.Alias;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.command.Command;
import dev.freshet.sql.syntax.Statement;
import dev.freshet.store.Store;
import dev.freshet.store.timeline.Beat;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Keeps each {@code FOR ANY} alias on its first healthy member, by swaps that run as any user's do. Every replica does
 * it: a swap holds only for the alias that was judged, so of two the second finds nothing left to do.
 */
public final class Failovers {
    private static final Logger log = LoggerFactory.getLogger(Failovers.class);
    private static final Duration INTERVAL = Duration.ofMillis(500);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(5);
    /** The views on an alias must be computed anew within this. */
    private static final CatalogService.Terms TERMS =
            new CatalogService.Terms(false, Duration.ofMinutes(30), "failover");

    private final Store store;
    private final CatalogService service;
    private final Set<Long> underWay = ConcurrentHashMap.newKeySet();
    /** What the latest look found. */
    private volatile List<Swap> due = List.of();

    private record Swap(Alias judged, Command.ServeMember command) {
        /** The reason is left out, since the lag in it grows. */
        boolean isLike(Swap other) {
            return judged.equals(other.judged) && command.member().equals(other.command.member());
        }
    }

    public Failovers(Store store, CatalogService service) {
        this.store = store;
        this.service = service;
    }

    /** Runs until it is cancelled. Each alias is swapped on its own, so one with large views delays no other. */
    Mono<Void> run() {
        return Mono.defer(this::look)
                // Upkeep's other steps report a store that is away.
                .onErrorComplete(FreshetException.class)
                .doOnError(failure -> log.error("Cannot judge the members of aliases", failure))
                .onErrorComplete()
                .doOnNext(swaps -> due = swaps)
                .flatMapIterable(swaps -> swaps)
                .repeatWhen(looks -> looks.concatMap(look -> Beat.next(INTERVAL)))
                .filter(swap -> underWay.add(swap.judged().id()))
                .flatMap(
                        swap -> make(swap)
                                .doFinally(
                                        signal -> underWay.remove(swap.judged().id())),
                        Integer.MAX_VALUE)
                .then();
    }

    /** It spends no round trip while there is no alias to judge. */
    private Mono<List<Swap>> look() {
        return store.timeline()
                .recent()
                .flatMap(frontiers -> store.catalog().at(frontiers.catalogTime()))
                .flatMap(catalog -> catalog.all(Alias.class).stream()
                                .anyMatch(alias -> alias.target().maxStaleness() != null)
                        ? judge()
                        : Mono.just(List.of()));
    }

    private Mono<List<Swap>> judge() {
        return store.timeline()
                .fresh()
                .flatMap(frontiers -> store.catalog()
                        .at(frontiers.catalogTime())
                        .flatMap(catalog -> {
                            MemberHealth health = new MemberHealth(store, catalog, frontiers);
                            return Flux.fromIterable(catalog.live().all(Alias.class))
                                    .concatMap(alias -> health.swap(alias).map(command -> new Swap(alias, command)))
                                    .collectList();
                        }));
    }

    private Mono<Void> make(Swap swap) {
        return service.run(
                        live -> isStillDue(swap, live) ? List.of(new Statement.Change(swap.command(), 1)) : List.of(),
                        TERMS)
                .doOnNext(done -> done.transaction().log().forEach(line -> log.info("Failover: {}", line)))
                .then()
                .onErrorResume(failure -> {
                    log.warn(
                            "Cannot swap alias {} to {}: {}",
                            swap.judged().name(),
                            swap.command().member(),
                            failure.getMessage());
                    return Mono.delay(PAUSE_AFTER_FAILURE).then();
                });
    }

    /** While views are staged, a user may change the alias, and its members' health may change too. */
    private boolean isStillDue(Swap swap, Catalog live) {
        return live.find(Alias.class, swap.judged().id()).equals(Optional.of(swap.judged()))
                && due.stream().anyMatch(swap::isLike);
    }
}
