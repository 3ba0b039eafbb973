package dev.freshet.catalog.transaction;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Hold;
import dev.freshet.model.catalog.Phase;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.command.Command;
import dev.freshet.model.command.ObjectKind;
import dev.freshet.model.command.ObjectName;
import dev.freshet.store.catalog.NameHistory;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** {@code CREATE HOLD} and {@code ALTER HOLD}, and how holds follow what they are on. */
final class Holds {
    private final Draft draft;
    private final Past past;
    private final Horizons horizons;

    Holds(Draft draft, Past past, Horizons horizons) {
        this.draft = draft;
        this.past = past;
        this.horizons = horizons;
    }

    void create(Command.CreateHold command) {
        if (!draft.claim(ObjectName.of(ObjectKind.HOLD, command.name()), command.ifTaken())) {
            return;
        }
        Hold old = draft.catalog().hold(command.name()).orElse(null);
        List<Long> on = command.on().stream()
                .map(name -> draft.requireReadable(name).id())
                .toList();
        long time;
        if (command.time() != null) {
            time = command.time();
        } else {
            time = old == null ? now(command.on()) : old.time();
        }
        List<Long> keeps = new ArrayList<>();
        for (long id : on) {
            if (old != null && old.on().contains(id) && time >= old.time()) {
                keeps.addAll(stillNeeded(old, id, time));
                continue;
            }
            QualifiedName name = draft.catalog().nameOf(id).orElseThrow();
            if (command.time() != null) {
                requireReadable(name, time);
            } else if (old != null && since(name) > time) {
                draft.notice("\"" + name + "\" cannot be read at time " + time + ", so it is held from its own since");
            }
            keeps.addAll(take(name, time));
        }
        put(new Hold(old == null ? draft.nextId() : old.id(), command.name(), time, on, keeps));
    }

    void advance(Command.AdvanceHold command) {
        Hold hold = (Hold) draft.require(ObjectName.of(ObjectKind.HOLD, command.name()));
        long time = Objects.requireNonNullElse(command.time(), Math.max(past.now(), hold.time()));
        if (time < hold.time()) {
            throw new FreshetException(
                            ErrorCode.INVALID_STATEMENT,
                            ObjectNames.of(hold) + " is at time " + hold.time() + ", and cannot go back to " + time)
                    .withHint("CREATE OR REPLACE HOLD ... AT takes any time that can still be read.");
        }
        List<Long> keeps = hold.on().stream()
                .flatMap(id -> stillNeeded(hold, id, time).stream())
                .toList();
        put(new Hold(hold.id(), hold.name(), time, hold.on(), keeps));
    }

    /** Moves every hold to the newest generations, and extends it to the members that its aliases have gained. */
    static void follow(Draft draft) {
        draft.catalog().all(Hold.class).forEach(hold -> draft.update(followed(draft, hold)));
    }

    /** Takes what a {@code CASCADE} drops out of a hold, and returns whether the hold is still on anything. */
    static boolean outlasts(Draft draft, Hold hold, Set<Long> dropped) {
        Predicate<Long> stays = id -> !dropped.contains(id);
        List<Long> on = hold.on().stream().filter(stays).toList();
        if (!on.isEmpty()) {
            draft.redefine(new Hold(
                    hold.id(),
                    hold.name(),
                    hold.time(),
                    on,
                    hold.keeps().stream().filter(stays).toList()));
            draft.notice(ObjectNames.of(hold) + " goes on without what was dropped");
        }
        return !on.isEmpty();
    }

    /** Earlier generations go with their source, which nothing live need depend on any more. A hold refuses that. */
    static void requireGenerations(Catalog before, Catalog after) {
        for (Hold hold : after.all(Hold.class)) {
            for (Catalog.Entry entry : before.entries()) {
                if (entry.phase() instanceof Phase.Retired
                        && entry.changedAt() > hold.time()
                        && after.find(Relation.class, entry.id()).isEmpty()
                        && before.heir(entry.id())
                                .flatMap(heir -> after.heir(heir.id()))
                                .filter(heir -> hold.keeps().contains(heir.id()))
                                .isPresent()) {
                    throw new FreshetException(
                                    ErrorCode.HELD,
                                    ObjectNames.of(hold) + " keeps an earlier definition of "
                                            + ObjectNames.of(entry.object())
                                            + ", which would be dropped with its source")
                            .withHint("First advance the hold to time " + entry.changedAt() + " or later, or drop it.");
                }
            }
        }
    }

    private static Hold followed(Draft draft, Hold hold) {
        List<Long> on = hold.on().stream().map(draft::latest).toList();
        Stream<Long> members = on.stream()
                .flatMap(id -> draft.catalog().nameOf(id).stream())
                .flatMap(name -> References.members(draft.catalog(), name).stream())
                .map(Relation::id);
        return new Hold(
                hold.id(),
                hold.name(),
                hold.time(),
                on,
                Stream.concat(hold.keeps().stream().map(draft::latest), members).toList());
    }

    private void put(Hold hold) {
        horizons.reach(hold.time());
        draft.update(followed(draft, hold));
    }

    /** With next to no retention, since may have passed the time of the request. */
    private long now(List<QualifiedName> names) {
        return names.stream()
                .flatMap(name -> References.members(draft.catalog(), name).stream())
                .filter(relation -> !draft.made(relation))
                .mapToLong(relation -> Math.max(
                        horizons.compactedTo(relation.id()),
                        past.names().since(relation.id()).orElse(0L)))
                .reduce(past.now(), Math::max);
    }

    private void requireReadable(QualifiedName name, long time) {
        long since = since(name);
        if (since == Long.MAX_VALUE) {
            throw new FreshetException(
                            ErrorCode.NOT_READY,
                            "\"" + name + "\" cannot be read yet, so it cannot be held at time " + time)
                    .withHint("Leave out AT to hold it from its start.");
        }
        if (time < since) {
            throw new FreshetException(
                    ErrorCode.COMPACTED, "\"" + name + "\" cannot be held at time " + time + ": its since is " + since);
        }
    }

    /** A name's since, after the statements so far. */
    private long since(QualifiedName name) {
        long since = past.names().since(name);
        for (NameHistory.Span span : past.names().spans(name, since)) {
            Optional<Long> heir = heir(span);
            long lost = Math.min(heir.map(horizons::compactedTo).orElse(Long.MAX_VALUE), span.to());
            since = lost > span.from() ? Math.max(since, lost) : since;
        }
        return since;
    }

    /** The relations that a name needs from a time on. The commit makes sure that they have lost no more of it. */
    private List<Long> take(QualifiedName name, long time) {
        List<NameHistory.Span> spans = past.names().spans(name, time);
        for (NameHistory.Span span : spans) {
            past.names()
                    .since(span.relationId())
                    .ifPresent(since -> horizons.hold(span.relationId(), Math.max(since, span.from())));
        }
        return spans.stream().flatMap(span -> heir(span).stream()).toList();
    }

    /** What a hold keeps that one of the things it is on needs from a time on. */
    private List<Long> stillNeeded(Hold hold, long id, long time) {
        return Stream.concat(
                        past.names().spans(id, time).stream(),
                        draft.catalog().nameOf(id).stream().flatMap(name -> past.names().spans(name, time).stream()))
                .flatMap(span -> past.catalog().heir(span.relationId()).stream())
                .map(heir -> draft.latest(heir.id()))
                .filter(hold.keeps()::contains)
                .toList();
    }

    private Optional<Long> heir(NameHistory.Span span) {
        return past.catalog()
                .heir(span.relationId())
                .flatMap(heir -> draft.catalog().find(Relation.class, draft.latest(heir.id())))
                .map(Relation::id);
    }
}
