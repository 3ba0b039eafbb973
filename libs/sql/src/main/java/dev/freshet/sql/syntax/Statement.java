package dev.freshet.sql.syntax;

import dev.freshet.model.command.Command;
import dev.freshet.model.command.ObjectName;

/** One statement of a request. */
public sealed interface Statement permits Query, Statement.Change, Statement.ShowCreate, Statement.ShowCreateAll {
    int position();

    /** A change to the catalog. */
    record Change(Command command, int position) implements Statement {}

    record ShowCreate(ObjectName object, int position) implements Statement {}

    record ShowCreateAll(int position) implements Statement {}
}
