package dev.freshet.catalog.transaction;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.Hold;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.command.Command;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** {@code COMPACT}. It is refused here by named holds; readers and views are left to {@link Horizons}. */
final class Compactions {
    private Compactions() {}

    static void compact(Draft draft, Past past, Horizons horizons, Command.Compact command) {
        long time = Objects.requireNonNullElse(command.time(), past.now());
        List<Relation> relations =
                new ArrayList<>(command.names().isEmpty() ? draft.catalog().all(Relation.class) : List.of());
        for (QualifiedName name : command.names()) {
            draft.requireReadable(name);
            relations.addAll(References.members(draft.catalog(), name));
        }
        horizons.reach(time);
        // Of what this request replaces, only the generation that is live so far has any history.
        for (Relation stored : draft.base().all(Relation.class)) {
            relations.stream()
                    .filter(relation -> relation.id() == draft.latest(stored.id()))
                    .findAny()
                    .ifPresent(relation -> {
                        long since = Math.max(
                                horizons.compactedTo(stored.id()),
                                oldest(past, stored).orElse(Long.MAX_VALUE));
                        if (since < time) {
                            requireNotHeld(draft, relation, time);
                            horizons.compact(stored.id(), time);
                        } else if (since > time
                                && since < Long.MAX_VALUE
                                && command.time() != null
                                && !command.names().isEmpty()) {
                            throw new FreshetException(
                                    ErrorCode.COMPACTED,
                                    "\"" + relation.name() + "\" cannot be compacted to time " + time
                                            + ": its since is " + since + " already");
                        }
                    });
        }
    }

    /** The least since of a relation's generations. Empty if none has started. */
    private static Optional<Long> oldest(Past past, Relation relation) {
        return past.catalog().generations(relation.id()).stream()
                .flatMap(id -> past.names().since(id).stream())
                .min(Long::compare);
    }

    private static void requireNotHeld(Draft draft, Relation relation, long time) {
        List<String> holds = draft.catalog().all(Hold.class).stream()
                .filter(hold -> hold.time() < time && hold.keeps().contains(relation.id()))
                .map(hold -> ObjectNames.of(hold) + " at time " + hold.time())
                .toList();
        if (!holds.isEmpty()) {
            throw Horizons.refusal(relation, time, String.join(" and ", holds))
                    .withHint("Compact to the hold's time, or first run ALTER HOLD ... ADVANCE or DROP HOLD.");
        }
    }
}
