package dev.freshet.catalog.transaction;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.Alias;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Target;
import dev.freshet.model.command.Command;
import dev.freshet.model.command.ObjectKind;
import dev.freshet.model.command.ObjectName;
import java.util.HashSet;
import java.util.Set;

/** The statements on aliases. Their members are looked up by {@link Rebinding}, so they may come later in a request. */
final class Aliases {
    private Aliases() {}

    static void create(Draft draft, Command.CreateAlias command) {
        if (draft.claim(ObjectName.of(ObjectKind.ALIAS, command.name()), command.ifTaken())) {
            requireSound(command.name(), command.target());
            draft.catalog()
                    .alias(command.name())
                    .ifPresentOrElse(
                            old -> point(draft, old, command.target()),
                            () -> draft.add(id -> new Alias(id, command.name(), command.target(), null, 0)));
        }
    }

    static void set(Draft draft, Command.SetAlias command) {
        Alias alias = require(draft, command.name());
        requireSound(command.name(), command.target());
        point(draft, alias, command.target());
    }

    static void rollback(Draft draft, Command.RollbackAlias command) {
        Alias alias = require(draft, command.name());
        if (alias.previous() == null) {
            throw new FreshetException(
                    ErrorCode.INVALID_STATEMENT,
                    ObjectNames.of(alias) + " has never been changed, so it cannot be rolled back");
        }
        point(draft, alias, alias.previous());
    }

    /** It is no change by the user, so a rollback passes over it. */
    static void serve(Draft draft, Command.ServeMember command) {
        draft.catalog()
                .alias(command.name())
                .filter(alias -> alias.target().kind() == Target.Kind.ANY)
                .ifPresent(alias -> {
                    int member = alias.target().members().indexOf(command.member());
                    if (member >= 0 && member != alias.serving()) {
                        draft.redefine(new Alias(alias.id(), alias.name(), alias.target(), alias.previous(), member));
                    }
                });
    }

    /** The same target again is no change, so that a repeated deploy can still be rolled back. */
    private static void point(Draft draft, Alias alias, Target target) {
        if (!alias.target().equals(target)) {
            draft.redefine(new Alias(alias.id(), alias.name(), target, alias.target(), 0));
        }
    }

    private static Alias require(Draft draft, QualifiedName name) {
        return (Alias) draft.require(ObjectName.of(ObjectKind.ALIAS, name));
    }

    /** Refuses what no later statement could mend. */
    private static void requireSound(QualifiedName alias, Target target) {
        Set<QualifiedName> seen = new HashSet<>();
        for (QualifiedName member : target.names()) {
            if (member.schema().equals(QualifiedName.SYSTEM_SCHEMA)) {
                throw new FreshetException(
                                ErrorCode.UNSUPPORTED,
                                "an alias cannot stand for the system relation \"" + member + "\"")
                        .withHint("Query it directly.");
            }
            if (!seen.add(member)) {
                throw new FreshetException(
                        ErrorCode.INVALID_STATEMENT, "alias \"" + alias + "\" names \"" + member + "\" more than once");
            }
        }
    }
}
