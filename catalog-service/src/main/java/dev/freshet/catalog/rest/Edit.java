package dev.freshet.catalog.rest;

import dev.freshet.model.command.Command;
import dev.freshet.model.command.IfTaken;
import dev.freshet.model.command.ObjectName;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One change to one object, from whichever route.
 *
 * @param replacement the definition that replaces the object's, if that is the change
 * @param commands not asked for if the object has that definition already, since a secret's then lacks its value
 */
record Edit(ObjectName object, @Nullable Resource replacement, Supplier<List<Command>> commands) {
    static Edit create(Resource definition, Fields fields) {
        return new Edit(
                fields.object(definition.objectKind(), definition.name()),
                null,
                () -> definition.commands(fields, IfTaken.FAIL));
    }

    static Edit replace(Resource definition, Fields fields) {
        return new Edit(
                fields.object(definition.objectKind(), definition.name()),
                definition,
                () -> definition.commands(fields, IfTaken.REPLACE));
    }

    static Edit delete(ObjectName object, boolean cascade) {
        return of(object, new Command.Drop(object, false, cascade));
    }

    /** As in SQL, a new name without a schema leaves the object in its own. */
    static Edit rename(ObjectName object, String to, Fields fields) {
        return of(
                object,
                new Command.Rename(
                        object,
                        fields.qualified("to", to, object.qualifiedName().schema())));
    }

    static Edit advance(ObjectName hold, @Nullable Long time) {
        return of(hold, new Command.AdvanceHold(hold.name(), time));
    }

    static Edit compact(ObjectName relation, @Nullable Long time) {
        return of(relation, new Command.Compact(List.of(relation.qualifiedName()), time));
    }

    static Edit act(ObjectName object, Action action) {
        return of(object, action.on(object));
    }

    private static Edit of(ObjectName object, Command command) {
        return new Edit(object, null, () -> List.of(command));
    }
}
