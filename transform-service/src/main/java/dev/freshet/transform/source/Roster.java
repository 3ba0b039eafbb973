package dev.freshet.transform.source;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.Run;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.Stored;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.service.work.Workers;
import dev.freshet.store.Store;
import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.store.timeline.Frontiers;
import dev.freshet.transform.mirror.MirrorRows;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Keeps a source's tables in line with the catalog: it restores those that have started, starts new mirrors and
 * subsources, and forgets those that are dropped or have failed. It acts only between steps.
 */
final class Roster {
    private static final int LOADS_AT_ONCE = 4;

    private final Store store;
    private final long sourceId;
    private final Tables tables;
    private final Workers workers;
    private final Background background;
    private final Map<Long, Background.Job<LoadedMirror>> loads = new HashMap<>();

    private long catalogTime = -1;
    private List<Mirror> mirrors = List.of();
    private Map<Long, List<Subsource>> subsourcesByMirror = Map.of();

    Roster(Store store, long sourceId, Tables tables, Workers workers, Background background) {
        this.store = store;
        this.sourceId = sourceId;
        this.tables = tables;
        this.workers = workers;
        this.background = background;
    }

    /** Reads the started mirrors back, given frontiers that were read under the source's lease. */
    Mono<Void> restore(Frontiers frontiers) {
        return readCatalog(frontiers)
                .thenMany(Flux.defer(() -> Flux.fromIterable(sound(frontiers).values())))
                .filter(mirror -> frontier(frontiers, mirror).started())
                .flatMap(
                        mirror -> restore(mirror, frontiers).map(table -> Map.entry(mirror.id(), table)), LOADS_AT_ONCE)
                .doOnNext(restored -> tables.byMirror().put(restored.getKey(), restored.getValue()))
                .then();
    }

    /** Catches up with the catalog, and gives a step that starts whatever is ready, if anything is. */
    Mono<Step> admit(Frontiers frontiers) {
        return readCatalog(frontiers).then(Mono.defer(() -> {
            Map<Long, Mirror> sound = sound(frontiers);
            forgetAllBut(sound.keySet());
            tables.byMirror().forEach((id, table) -> table.export(subsourcesOf(id), background));
            beginLoads(sound.values(), frontiers);
            List<LoadedMirror> joining = loads.values().stream()
                    .flatMap(load -> load.result().stream())
                    .filter(loaded -> loaded.canJoin(tables.sequence(), tables.position()))
                    .toList();
            if (joining.isEmpty() && tables.byMirror().values().stream().noneMatch(Table::hasFinishedFill)) {
                return Mono.empty();
            }
            return Flux.fromIterable(joining)
                    .concatMap(loaded -> loaded.catchUp(tables.sequence(), workers))
                    .then(workers.call(() -> start(joining)));
        }));
    }

    private Mono<Table> restore(Mirror mirror, Frontiers frontiers) {
        return store.collections()
                .contents(mirror, frontiers.clock())
                .flatMap(parts -> background.workers().call(() -> {
                    Table table = new Table(
                            mirror,
                            Delta.merge(MirrorRows.orderOf(mirror), parts).rows());
                    subsourcesOf(mirror.id()).stream()
                            .filter(subsource -> frontier(frontiers, subsource).started())
                            .forEach(table::resume);
                    return table;
                }))
                .onErrorComplete(
                        failure -> failure instanceof FreshetException known && known.code() == ErrorCode.NOT_FOUND);
    }

    private void forgetAllBut(Set<Long> mirrorIds) {
        forgetAllBut(mirrorIds, tables.byMirror(), Table::close);
        forgetAllBut(mirrorIds, loads, Background.Job::cancel);
    }

    private static <T> void forgetAllBut(Set<Long> kept, Map<Long, T> known, Consumer<T> stop) {
        known.forEach((id, value) -> {
            if (!kept.contains(id)) {
                stop.accept(value);
            }
        });
        known.keySet().retainAll(kept);
    }

    private void beginLoads(Collection<Mirror> sound, Frontiers frontiers) {
        long running =
                loads.values().stream().filter(load -> load.result().isEmpty()).count();
        // The frontiers may be older than a step that has started a mirror, so what is in memory comes first.
        List<Mirror> due = sound.stream()
                .filter(mirror -> !tables.byMirror().containsKey(mirror.id()) && !loads.containsKey(mirror.id()))
                .filter(mirror -> frontier(frontiers, mirror).snapshotFinished())
                .limit(LOADS_AT_ONCE - running)
                .toList();
        for (Mirror mirror : due) {
            loads.put(
                    mirror.id(),
                    background.start(LoadedMirror.load(store, mirror, background.workers(), tables::sequence)));
        }
    }

    private Step start(List<LoadedMirror> joining) {
        Step step = new Step(tables.sequence());
        tables.byMirror().values().forEach(table -> table.startFilled(step));
        for (LoadedMirror loaded : joining) {
            long id = loaded.mirror().id();
            Run contents = loaded.contents();
            Table table = new Table(loaded.mirror(), contents);
            table.export(subsourcesOf(id), background);
            tables.byMirror().put(id, table);
            loads.remove(id);
            step.start(id, Delta.of(contents));
        }
        return step;
    }

    private Mono<Void> readCatalog(Frontiers frontiers) {
        if (frontiers.catalogTime() == catalogTime) {
            return Mono.empty();
        }
        return store.catalog()
                .at(frontiers.catalogTime())
                .doOnNext(catalog -> {
                    catalogTime = frontiers.catalogTime();
                    mirrors = catalog.dependents(Mirror.class, sourceId);
                    subsourcesByMirror = catalog.dependents(Subsource.class, sourceId).stream()
                            .collect(Collectors.groupingBy(Subsource::mirrorId));
                })
                .then();
    }

    /** The mirrors that have not failed, by id. */
    private Map<Long, Mirror> sound(Frontiers frontiers) {
        return mirrors.stream()
                .filter(mirror -> frontier(frontiers, mirror).failure() == null)
                .collect(Collectors.toMap(Mirror::id, mirror -> mirror));
    }

    private List<Subsource> subsourcesOf(long mirrorId) {
        return subsourcesByMirror.getOrDefault(mirrorId, List.of());
    }

    private static CollectionFrontier frontier(Frontiers frontiers, Stored collection) {
        return frontiers.collection(collection.id()).orElseThrow();
    }
}
