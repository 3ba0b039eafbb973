package dev.freshet.catalog.transaction;

import dev.freshet.columns.type.EnumGrowth;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.Alias;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.catalog.View;
import dev.freshet.model.upstream.UpstreamColumn;
import dev.freshet.model.upstream.UpstreamTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps pinned enums in step with their upstream, by widening them in place. Two columns compare only if their types are
 * equal, so a type changes at once in every relation that could meet another with it.
 */
final class Enums {
    private final Draft draft;
    private final Catalog before;
    private final long sourceId;
    /** The sources behind each relation. */
    private final Map<Long, Set<Long>> sources = new HashMap<>();

    private final List<String> log = new ArrayList<>();

    private Enums(Draft draft, Catalog before, long sourceId) {
        this.draft = draft;
        this.before = before;
        this.sourceId = sourceId;
        // A view is younger than its inputs, of which a retired one may have lost some.
        for (Relation relation : draft.catalog().all(Relation.class)) {
            sources.put(
                    relation.id(),
                    relation instanceof Subsource subsource
                            ? Set.of(subsource.sourceId())
                            : relation.dependencies().stream()
                                    .flatMap(id -> sources.getOrDefault(id, Set.of()).stream())
                                    .collect(Collectors.toSet()));
        }
    }

    /** Gives a source's subsources the labels that their mirrors have gained since {@code before}, and tells what it did. */
    static List<String> follow(Draft draft, Catalog before, long sourceId) {
        Enums enums = new Enums(draft, before, sourceId);
        for (Subsource subsource : draft.catalog().subsourcesOf(sourceId)) {
            if (subsource.broken() == null) {
                enums.follow(draft.catalog().get(Subsource.class, subsource.id()));
            }
        }
        return enums.log;
    }

    /**
     * For a new subsource's mirror, which may know labels that no repair has seen yet. The subsources that have just moved
     * to it take them, since no repair will come, and so do the others with those types, so that they compare with the new
     * one.
     */
    static void catchUp(Draft draft, Catalog before, Mirror newest) {
        List<UpstreamColumn> enums = newest.table().readable().stream()
                .filter(column -> column.type().scalar().kind() == Kind.ENUM)
                .toList();
        if (enums.isEmpty()) {
            return;
        }
        Enums growth = new Enums(draft, before, newest.sourceId());
        for (Subsource subsource : draft.catalog().subsourcesOf(newest.sourceId())) {
            if (subsource.broken() != null) {
                continue;
            }
            if (subsource.mirrorId() == newest.id()) {
                growth.follow(draft.catalog().get(Subsource.class, subsource.id()));
            } else {
                enums.forEach(column -> growth.borrow(subsource, newest.table(), column));
            }
        }
    }

    /** For a new subsource: an enum as the source's other subsources have it, with the labels that it used to have. */
    static UnaryOperator<Type> asPinned(Catalog catalog, long sourceId) {
        return today -> today.kind() != Kind.ENUM
                ? today
                : catalog.subsourcesOf(sourceId).stream()
                        .flatMap(subsource -> subsource.inputTypes().stream().map(Type::scalar))
                        .filter(pinned ->
                                pinned.toString().equals(today.toString()) && EnumGrowth.covers(pinned, today))
                        .findFirst()
                        .orElse(today);
    }

    /** Why a subsource cannot take the labels of the columns that it is to read, if it cannot. */
    static Optional<String> conflict(
            Catalog before, Subsource subsource, UpstreamTable table, List<UpstreamColumn> read) {
        List<Type> pinned = subsource.inputTypes();
        for (int input = 0; input < read.size(); input++) {
            UpstreamColumn column = read.get(input);
            Type today = column.type().scalar();
            Type type = pinned.get(input).scalar();
            if (type.kind() == Kind.ENUM
                    && today.kind() == Kind.ENUM
                    && today.toString().equals(type.toString())
                    && grown(before, subsource, type, table, column).isEmpty()) {
                return Optional.of("the labels of type " + today + ", in column \"" + column.name() + "\" of "
                        + Exports.describe(table) + ", have changed their order; make the subsource again");
            }
        }
        return Optional.empty();
    }

    private void follow(Subsource subsource) {
        UpstreamTable table =
                draft.catalog().get(Mirror.class, subsource.mirrorId()).table();
        List<UpstreamColumn> read = subsource.upstreamColumns().stream()
                .map(id -> table.find(id).orElseThrow())
                .toList();
        Optional<String> conflict = conflict(before, subsource, table, read);
        if (conflict.isPresent()) {
            draft.redefine(subsource.brokenBy(conflict.get()));
            log.add(ObjectNames.of(subsource) + " is broken: " + conflict.get());
            return;
        }
        for (int input = 0; input < read.size(); input++) {
            grow(subsource.id(), input, table, read.get(input));
        }
    }

    /** Takes the labels of another table's column wherever the subsource reads the same upstream type. */
    private void borrow(Subsource subsource, UpstreamTable table, UpstreamColumn column) {
        UpstreamTable own =
                draft.catalog().get(Mirror.class, subsource.mirrorId()).table();
        for (int input = 0; input < subsource.upstreamColumns().size(); input++) {
            UpstreamColumn read =
                    own.find(subsource.upstreamColumns().get(input)).orElseThrow();
            if (own.origin().equals(table.origin())
                    && !Collections.disjoint(
                            read.labelsById().keySet(), column.labelsById().keySet())) {
                grow(subsource.id(), input, table, column);
            }
        }
    }

    private void grow(long subsourceId, int input, UpstreamTable table, UpstreamColumn column) {
        // An earlier column may have widened this one's type.
        Subsource subsource = draft.catalog().get(Subsource.class, subsourceId);
        Type pinned = subsource.inputTypes().get(input).scalar();
        grown(before, subsource, pinned, table, column)
                .filter(wider -> !wider.equals(pinned))
                .ifPresent(wider -> {
                    widen(pinned, wider);
                    log.add("type " + wider + " now has the labels " + String.join(", ", wider.labels()));
                });
    }

    /** Empty unless both are enums, and the pinned one can grow into the column's. */
    private static Optional<Type> grown(
            Catalog before, Subsource subsource, Type pinned, UpstreamTable table, UpstreamColumn column) {
        Type today = column.type().scalar();
        if (pinned.kind() != Kind.ENUM || today.kind() != Kind.ENUM) {
            return Optional.empty();
        }
        return pinned.labels().equals(today.labels())
                ? Optional.of(pinned)
                : EnumGrowth.follow(
                        pinned,
                        today.labels(),
                        renames(before.dependents(Mirror.class, subsource.sourceId()), table, column));
    }

    /** Present names by former ones. A label's id lasts through a rename, within one database. */
    private static Map<String, String> renames(List<Mirror> earlier, UpstreamTable table, UpstreamColumn column) {
        Map<String, String> renames = new HashMap<>();
        earlier.stream()
                .filter(mirror -> mirror.table().origin().equals(table.origin()))
                .flatMap(mirror -> mirror.table().readable().stream())
                .forEach(known -> known.labelsById().forEach((id, was) -> {
                    String now = column.labelsById().get(id);
                    if (now != null && !now.equals(was)) {
                        renames.put(was, now);
                    }
                }));
        return renames;
    }

    private void widen(Type narrow, Type wide) {
        Set<Long> met = meeting(narrow);
        for (Relation relation : draft.catalog().all(Relation.class)) {
            Relation widened = relation.retyped(type -> type.equals(narrow) ? wide : type);
            if (!widened.equals(relation) && sourcesOf(relation).stream().anyMatch(met::contains)) {
                draft.redefine(widened);
            }
        }
    }

    /** This source, and those whose copy of a type a view or an alias brings together with it, as in a union of shards. */
    private Set<Long> meeting(Type type) {
        List<Set<Long>> groups = Stream.concat(
                        draft.catalog().all(View.class).stream().map(this::sourcesOf),
                        draft.catalog().all(Alias.class).stream().map(this::sourcesOfMembers))
                .toList();
        Set<Long> having = draft.catalog().all(Subsource.class).stream()
                .filter(subsource ->
                        subsource.inputTypes().stream().map(Type::scalar).anyMatch(type::equals))
                .map(Subsource::sourceId)
                .collect(Collectors.toSet());
        Set<Long> met = new HashSet<>(Set.of(sourceId));
        for (int known = 0; known < met.size(); ) {
            known = met.size();
            for (Set<Long> group : groups) {
                if (!Collections.disjoint(group, met)) {
                    group.stream().filter(having::contains).forEach(met::add);
                }
            }
        }
        return met;
    }

    private Set<Long> sourcesOfMembers(Alias alias) {
        return References.from(draft.catalog(), alias.name()).stream()
                .flatMap(name -> draft.catalog().relation(name).stream())
                .flatMap(member -> sourcesOf(member).stream())
                .collect(Collectors.toSet());
    }

    private Set<Long> sourcesOf(Relation relation) {
        return sources.getOrDefault(relation.id(), Set.of());
    }
}
