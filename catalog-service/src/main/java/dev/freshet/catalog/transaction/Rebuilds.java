package dev.freshet.catalog.transaction;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.catalog.SubsourceOptions;
import dev.freshet.model.command.Command;
import dev.freshet.model.command.ObjectKind;
import dev.freshet.model.command.ObjectName;

/** {@code ALTER SUBSOURCE}. Its views hold what a subsource showed them, so any change but of its retention is a new generation. */
final class Rebuilds {
    private Rebuilds() {}

    static void rebuild(Draft draft, Command.RebuildSubsource command) {
        Subsource old = require(draft, command.name());
        succeed(draft, old, old.options());
    }

    static void set(Draft draft, Command.SetSubsourceOptions command) {
        if (command.retain() != null) {
            draft.update(require(draft, command.name()).retaining(command.retain()));
        }
        Subsource old = require(draft, command.name());
        if (command.onError() != null && command.onError() != old.options().onError()) {
            succeed(draft, old, old.options().with(command.onError()));
        }
    }

    private static void succeed(Draft draft, Subsource old, SubsourceOptions options) {
        if (old.broken() != null) {
            throw new FreshetException(
                            ErrorCode.UPSTREAM_CHANGED,
                            ObjectNames.of(old) + " cannot be computed anew: " + old.broken())
                    .withHint("Give it a definition that upstream can serve, with CREATE OR REPLACE SUBSOURCE.");
        }
        draft.replace(old, id -> old.successor(id, options));
    }

    private static Subsource require(Draft draft, QualifiedName name) {
        return (Subsource) draft.require(ObjectName.of(ObjectKind.SUBSOURCE, name));
    }
}
