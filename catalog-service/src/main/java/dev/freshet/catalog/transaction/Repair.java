package dev.freshet.catalog.transaction;

import static java.util.Objects.requireNonNull;

import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.Phase;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.upstream.UpstreamColumn;
import dev.freshet.model.upstream.UpstreamTable;
import dev.freshet.service.api.IngestApi.Relocated;
import dev.freshet.service.api.IngestApi.Relocation;
import dev.freshet.sql.export.Generation;
import dev.freshet.store.timeline.CollectionFrontier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Mends a source's damage, given what its tables are today. Subsources are changed in place, so they keep their types,
 * their history and their views.
 */
public final class Repair {
    private final Damage damage;
    private final Map<UpstreamTable, Relocated> today = new HashMap<>();
    private final Draft draft;
    private final List<String> log = new ArrayList<>();

    /** @param answer to the damage's {@linkplain Damage#question question} */
    public Repair(Damage damage, Relocation answer) {
        this.damage = damage;
        List<UpstreamTable> asked = damage.question().tables();
        for (int i = 0; i < asked.size(); i++) {
            today.put(asked.get(i), answer.tables().get(i));
        }
        draft = new Draft(damage.catalog().retain(entry -> !(entry.phase() instanceof Phase.Staged)), IdRange.NONE);
        damage.drifted().forEach(this::refresh);
        damage.stranded().forEach(this::move);
        damage.broken().forEach(this::move);
        log.addAll(Enums.follow(draft, damage.catalog(), damage.source().id()));
    }

    /** The catalog to commit, in which everything keeps its phase. */
    public Catalog outcome() {
        Map<Long, Catalog.Entry> entries = new HashMap<>();
        damage.catalog().entries().forEach(entry -> entries.put(entry.id(), entry));
        for (Catalog.Entry entry : draft.catalog().entries()) {
            entries.merge(
                    entry.id(), entry, (old, now) -> new Catalog.Entry(now.object(), old.changedAt(), old.phase()));
        }
        return new Catalog(damage.catalog().time(), draft.nextId(), entries.values());
    }

    /** What was done, as SQL comments for the command log. Empty if nothing was. */
    public List<String> log() {
        return log.stream().map(line -> "-- " + line.replaceAll("\\R", " ")).toList();
    }

    /** Takes today's names and new enum labels. Any other difference is for ingest to find, and makes the mirror stale. */
    private void refresh(Mirror mirror) {
        UpstreamTable known = mirror.table();
        UpstreamTable table = relocated(known).table();
        if (table == null || !table.isSameTableAs(known)) {
            return;
        }
        UpstreamTable renamed = known.namedAs(table);
        if (!renamed.equals(known)) {
            draft.redefine(new Mirror(mirror.id(), mirror.sourceId(), renamed));
            log.add("source \"" + damage.source().name() + "\" follows a change of names or labels in "
                    + Exports.describe(renamed));
        }
    }

    /** Points a subsource at a successor of its mirror, or breaks it. */
    private void move(Subsource subsource) {
        UpstreamTable known = damage.mirrorOf(subsource).table();
        Relocated relocated = relocated(known);
        UpstreamTable table = relocated.table();
        if (table == null) {
            breakIt(subsource, requireNonNull(relocated.problem()));
            return;
        }
        List<UpstreamColumn> read = new ArrayList<>();
        for (String id : subsource.upstreamColumns()) {
            UpstreamColumn column = find(known, each -> each.id().equals(id)).orElseThrow();
            Optional<UpstreamColumn> successor = successor(column, known, table);
            if (successor.isEmpty()) {
                breakIt(subsource, "column \"" + column.name() + "\" was dropped from " + Exports.describe(table));
                return;
            }
            read.add(successor.get());
        }
        Optional<String> obstacle = read.stream()
                .flatMap(column -> table.findGenerated(column.id()).flatMap(Generation::obstacle).stream())
                .findFirst()
                .or(() -> Enums.conflict(damage.catalog(), subsource, table, read));
        if (obstacle.isPresent()) {
            breakIt(subsource, obstacle.get());
            return;
        }
        Mirror mirror = Mirrors.holding(
                draft,
                damage.source(),
                table,
                read,
                other -> draft.made(other) || !damage.frontier(other.id()).stale());
        draft.redefine(subsource.movedTo(
                mirror.id(), read.stream().map(UpstreamColumn::id).toList()));
        CollectionFrontier.Failure cause = damage.frontier(subsource.mirrorId()).failure();
        log.add(ObjectNames.of(subsource) + " resyncs: "
                + (subsource.broken() != null || cause == null
                        ? "what it reads is back"
                        : cause.error().detail()));
    }

    /** Ids count only within one table. Failing that the name does, unless it has passed to another known column. */
    private static Optional<UpstreamColumn> successor(UpstreamColumn column, UpstreamTable known, UpstreamTable table) {
        Optional<UpstreamColumn> namesake = find(table, other -> other.name().equals(column.name()));
        if (!table.isSameTableAs(known)) {
            return namesake;
        }
        return find(table, other -> other.id().equals(column.id()))
                .or(() -> namesake.filter(taker ->
                        find(known, other -> other.id().equals(taker.id())).isEmpty()));
    }

    private static Optional<UpstreamColumn> find(UpstreamTable table, Predicate<UpstreamColumn> test) {
        return table.readable().stream().filter(test).findAny();
    }

    private void breakIt(Subsource subsource, String loss) {
        if (!loss.equals(subsource.broken())) {
            draft.redefine(subsource.brokenBy(loss));
            log.add(ObjectNames.of(subsource) + " is broken: " + loss);
        }
    }

    private Relocated relocated(UpstreamTable known) {
        return requireNonNull(today.get(known));
    }
}
