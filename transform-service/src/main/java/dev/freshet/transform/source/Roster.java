package dev.freshet.transform.source;

import static java.util.Objects.requireNonNull;

import dev.freshet.columns.sort.Delta;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.Stored;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.service.work.Workers;
import dev.freshet.store.Store;
import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.store.timeline.Frontiers;
import dev.freshet.transform.mirror.MirrorRows;
import dev.freshet.transform.plugin.run.PluginRunner;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Keeps a source's tables and feeds in line with the catalog and the mirrors' marks, and says when a step may be taken.
 * It acts only at a boundary that the draft has reached.
 */
final class Roster {
    private static final int LOADS_AT_ONCE = 4;

    private final Store store;
    private final long sourceId;
    private final Tables tables;
    private final Draft draft;
    private final Workers workers;
    private final Background background;
    private final Refill.Starter refills;
    private final Map<Long, Background.Job<LoadedMirror>> loads = new HashMap<>();
    private final Map<Long, Feed> feeds = new HashMap<>();

    private Catalog catalog = Catalog.EMPTY;
    private List<Mirror> mirrors = List.of();
    private Map<Long, Subsource> subsources = Map.of();

    Roster(
            Store store,
            long sourceId,
            Tables tables,
            Draft draft,
            Workers workers,
            Background background,
            PluginRunner plugins) {
        this.store = store;
        this.sourceId = sourceId;
        this.tables = tables;
        this.draft = draft;
        this.workers = workers;
        this.background = background;
        refills = new Refill.Starter(store, background, draft, plugins);
    }

    /** Those of the catalog that it was last aligned with, by id. */
    Map<Long, Subsource> subsources() {
        return subsources;
    }

    /** Reads the started mirrors back, given frontiers that were read under the source's lease. */
    Mono<Void> restore(Frontiers frontiers) {
        return readCatalog(frontiers)
                .thenMany(Flux.defer(() -> Flux.fromIterable(sound(frontiers).values())))
                .filter(mirror -> frontier(frontiers, mirror).started())
                .flatMap(mirror -> restore(mirror, frontiers), LOADS_AT_ONCE)
                .doOnNext(table -> tables.byMirror().put(table.mirror().id(), table))
                .then(workers.run(() -> subsources.values().forEach(subsource -> {
                    Table table =
                            tables.byMirror().get(frontier(frontiers, subsource).fedBy());
                    if (table != null) {
                        feedOf(subsource, frontiers).resume(table, mirrorOf(subsource));
                    }
                })));
    }

    /**
     * Catches up with the catalog and the marks. Ingest marks a mirror before it logs past the cause, so this comes before
     * the log of the same frontiers. False if that log must wait: it may hold values that a drifted mirror's types lack.
     */
    Mono<Boolean> align(Frontiers frontiers) {
        return readCatalog(frontiers).then(Mono.fromSupplier(() -> {
            Map<Long, Mirror> sound = sound(frontiers);
            tables.byMirror().keySet().stream()
                    .filter(id -> !sound.containsKey(id))
                    .forEach(draft::forget);
            tables.byMirror().keySet().retainAll(sound.keySet());
            tables.byMirror().forEach((id, table) -> table.rows().redefine(requireNonNull(sound.get(id))));
            forgetAllBut(sound.keySet(), loads, Background.Job::cancel);
            forgetAllBut(subsources.keySet(), feeds, Feed::cutOff);
            alignFeeds(frontiers);
            beginLoads(sound.values(), frontiers);
            return sound.values().stream()
                    .noneMatch(mirror ->
                            isLive(mirror) && frontier(frontiers, mirror).driftedAt() != 0);
        }));
    }

    /** Puts the loads and refills that are ready in the draft, and gives a step if one is due. */
    Mono<Step> admit(Frontiers frontiers) {
        List<LoadedMirror> joining = loads.values().stream()
                .flatMap(load -> load.result().stream())
                .filter(loaded -> loaded.canJoin(tables.sequence(), tables.position()))
                .toList();
        if (joining.isEmpty() && feeds.values().stream().noneMatch(Feed::isDue) && !isStepDue()) {
            return Mono.empty();
        }
        return Flux.fromIterable(joining)
                .concatMap(loaded -> loaded.catchUp(tables.sequence(), workers))
                .then(workers.call(() -> {
                    joining.forEach(this::start);
                    alignFeeds(frontiers);
                    feeds.values().forEach(Feed::finishRefill);
                    return takeStep();
                }))
                .flatMap(Mono::justOrEmpty);
    }

    /** The draft as a step, unless it is empty or the source is held. It waits for plugins, within their allowances. */
    Optional<Step> takeStep() {
        feeds.values().forEach(Feed::beginPlugin);
        feeds.values().forEach(Feed::settlePlugin);
        if (!isStepDue()) {
            return Optional.empty();
        }
        Step step = draft.take(tables.sequence());
        feeds.values().forEach(feed -> feed.taken(step));
        return Optional.of(step);
    }

    private boolean isStepDue() {
        return !draft.isEmpty(tables.sequence()) && feeds.values().stream().noneMatch(Feed::holdsSource);
    }

    private Mono<Table> restore(Mirror mirror, Frontiers frontiers) {
        return Refill.contents(store, mirror, frontiers)
                .flatMap(parts -> background
                        .workers()
                        .call(() -> new Table(
                                mirror,
                                Delta.merge(MirrorRows.orderOf(mirror), parts).rows())));
    }

    private void alignFeeds(Frontiers frontiers) {
        for (Subsource subsource : subsources.values()) {
            Feed feed = feedOf(subsource, frontiers);
            String breakage = breakage(subsource, frontiers);
            if (breakage == null) {
                feed.feedFrom(subsource, mirrorOf(subsource), tables.byMirror());
            } else {
                feed.breakWith(subsource, breakage);
            }
        }
    }

    /** What is not live is not repaired, and must not hold the source, so it breaks where others would wait. */
    private @Nullable String breakage(Subsource subsource, Frontiers frontiers) {
        if (subsource.broken() != null || isLive(subsource)) {
            return subsource.broken();
        }
        Mirror mirror = mirrorOf(subsource);
        CollectionFrontier marks = frontier(frontiers, mirror);
        if (marks.failure() != null) {
            return marks.failure().error().detail();
        }
        return marks.driftedAt() != 0 && !isLive(mirror) ? "the definition of its upstream table has changed" : null;
    }

    private Feed feedOf(Subsource subsource, Frontiers frontiers) {
        return feeds.computeIfAbsent(
                subsource.id(), id -> new Feed(subsource, frontier(frontiers, subsource), refills));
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

    private void start(LoadedMirror loaded) {
        // Its names may have been refreshed since the load began.
        Mirror mirror = catalog.get(Mirror.class, loaded.mirror().id());
        tables.byMirror().put(mirror.id(), loaded.start(mirror, draft));
        loads.remove(mirror.id());
    }

    private Mono<Void> readCatalog(Frontiers frontiers) {
        if (frontiers.catalogTime() == catalog.time()) {
            return Mono.empty();
        }
        return store.catalog()
                .at(frontiers.catalogTime())
                .doOnNext(read -> {
                    catalog = read;
                    mirrors = read.dependents(Mirror.class, sourceId);
                    subsources = read.subsourcesOf(sourceId).stream()
                            .collect(Collectors.toMap(Subsource::id, subsource -> subsource));
                })
                .then();
    }

    /** The mirrors that are not stale, by id. */
    private Map<Long, Mirror> sound(Frontiers frontiers) {
        return mirrors.stream()
                .filter(mirror -> !frontier(frontiers, mirror).stale())
                .collect(Collectors.toMap(Mirror::id, mirror -> mirror));
    }

    private Mirror mirrorOf(Subsource subsource) {
        return catalog.get(Mirror.class, subsource.mirrorId());
    }

    private boolean isLive(Stored collection) {
        return catalog.entry(collection.id()).isLive();
    }

    private static CollectionFrontier frontier(Frontiers frontiers, Stored collection) {
        return frontiers.collection(collection.id()).orElseThrow();
    }
}
