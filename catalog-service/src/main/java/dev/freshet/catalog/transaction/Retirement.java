package dev.freshet.catalog.transaction;

import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.Phase;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.Stored;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.store.timeline.Frontiers;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** What is kept of objects that have lost their names, and for how long. */
public final class Retirement {
    private Retirement() {}

    /**
     * The whole catalog once {@code live} is what users see. Replaced relations retire, and so do dropped ones that a
     * retired view reads. Nothing outlasts its source, and nothing stays staged on what is no longer live.
     */
    static Catalog after(Catalog base, Catalog live, Map<Long, Long> successors) {
        Map<Long, Catalog.Entry> entries = new TreeMap<>();
        live.entries().forEach(entry -> entries.put(entry.id(), entry));
        Set<Long> dropped = new HashSet<>();
        Set<Long> gone = new HashSet<>();
        // In the order of ids, an object comes after all that it depends on, but for a mirror, which goes with its
        // source.
        for (Catalog.Entry entry : base.entries()) {
            if (entries.containsKey(entry.id())) {
                continue;
            }
            if ((entry.isLive() && !(entry.object() instanceof Stored)) || isStranded(entry, entries, gone)) {
                gone.add(entry.id());
            } else if (entry.isLive()) {
                Long successor = successors.get(entry.id());
                entries.put(entry.id(), new Catalog.Entry(entry.object(), base.time(), new Phase.Retired(successor)));
                if (successor == null) {
                    dropped.add(entry.id());
                }
            } else {
                entries.put(entry.id(), entry);
            }
        }
        return withInputs(
                new Catalog(live.time(), live.nextId(), entries.values()),
                entry -> !dropped.contains(entry.id()),
                entry -> true);
    }

    private static boolean isStranded(Catalog.Entry entry, Map<Long, Catalog.Entry> kept, Set<Long> gone) {
        return entry.object().dependencies().stream()
                .anyMatch(id -> gone.contains(id)
                        || (entry.phase() instanceof Phase.Staged
                                && kept.containsKey(id)
                                && kept.get(id).phase() instanceof Phase.Retired));
    }

    /** The catalog of {@code frontiers}, less what was staged and abandoned, what is retired and of no more use, and the mirrors that no subsource names or is fed by. */
    public static Catalog sweep(Catalog catalog, Frontiers frontiers) {
        Catalog wanted = withInputs(
                catalog,
                entry -> isWanted(entry, catalog, frontiers),
                entry -> !frontier(entry.id(), frontiers).finished());
        Set<Long> used = new HashSet<>();
        for (Catalog.Entry entry : wanted.entries()) {
            if (entry.object() instanceof Subsource subsource && !entry.isRetired()) {
                used.add(subsource.mirrorId());
                used.add(frontier(subsource.id(), frontiers).fedBy());
            }
        }
        return wanted.retain(entry -> !(entry.object() instanceof Mirror) || used.contains(entry.id()));
    }

    private static boolean isWanted(Catalog.Entry entry, Catalog catalog, Frontiers frontiers) {
        if (entry.phase() instanceof Phase.Staged staged) {
            return frontiers.clock() - entry.changedAt() < staged.lifetimeMicros();
        }
        if (!(entry.phase() instanceof Phase.Retired retired)) {
            return true;
        }
        // A generation is the history of its successor, and is kept until that one's since has passed the switch.
        Long successor = retired.successor();
        return successor != null
                && catalog.find(Relation.class, successor).isPresent()
                && frontier(entry.id(), frontiers).started()
                && frontier(successor, frontiers).since() < entry.changedAt()
                && isWanted(catalog.entry(successor), catalog, frontiers);
    }

    /** The wanted entries, and all that the retired ones among them need for as long as they are {@code reading}. */
    private static Catalog withInputs(
            Catalog catalog, Predicate<Catalog.Entry> wanted, Predicate<Catalog.Entry> reading) {
        Set<Long> kept = new HashSet<>();
        List<Catalog.Entry> entries = catalog.entries();
        for (int index = entries.size() - 1; index >= 0; index--) {
            Catalog.Entry entry = entries.get(index);
            if (kept.contains(entry.id()) || wanted.test(entry)) {
                kept.add(entry.id());
                if (entry.phase() instanceof Phase.Retired && reading.test(entry)) {
                    kept.addAll(entry.object().dependencies());
                }
            }
        }
        return catalog.retain(entry -> kept.contains(entry.id()));
    }

    private static CollectionFrontier frontier(long id, Frontiers frontiers) {
        return frontiers.collection(id).orElseThrow();
    }
}
