package dev.freshet.catalog.rest;

import dev.freshet.model.command.Command;
import dev.freshet.model.command.ObjectKind;
import dev.freshet.model.command.ObjectName;

/** What a change does to an object. */
enum Action {
    CREATE,
    REPLACE,
    DELETE,
    RENAME,
    PAUSE,
    RESUME,
    RESYNC,
    REBUILD,
    ROLLBACK,
    ADVANCE,
    COMPACT;

    boolean appliesTo(ObjectKind kind) {
        return switch (this) {
            case CREATE, REPLACE, DELETE -> true;
            case RENAME -> kind.inSchema();
            case PAUSE, RESUME, RESYNC -> kind == ObjectKind.SOURCE;
            case REBUILD -> kind == ObjectKind.SUBSOURCE;
            case ROLLBACK -> kind == ObjectKind.ALIAS;
            case ADVANCE -> kind == ObjectKind.HOLD;
            case COMPACT -> kind.inSchema() && kind != ObjectKind.INDEX;
        };
    }

    /** The command of an action that takes nothing but the object's name. */
    Command on(ObjectName object) {
        return switch (this) {
            case PAUSE, RESUME -> new Command.SetSourcePaused(object.name(), this == PAUSE);
            case RESYNC -> new Command.ResyncSource(object.name());
            case REBUILD -> new Command.RebuildSubsource(object.qualifiedName());
            case ROLLBACK -> new Command.RollbackAlias(object.qualifiedName());
            case CREATE, REPLACE, DELETE, RENAME, ADVANCE, COMPACT ->
                throw new IllegalStateException(this + " takes more than a name");
        };
    }
}
