package dev.freshet.catalog.rest;

import dev.freshet.catalog.transaction.Script;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.command.Command;
import dev.freshet.model.command.ObjectName;
import dev.freshet.sql.syntax.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The edits of one request, as a script. Every precondition is about the catalog as it is before any of them. */
record Edits(List<Step> steps) implements Script {
    /** @param position where the failures of the edit's statements point */
    record Step(Edit edit, ResourceRoutes<?, ?> kind, Precondition precondition, int position) {}

    @Override
    public List<Statement> statementsFor(Catalog live) {
        List<Statement> statements = new ArrayList<>();
        Set<ObjectName> touched = new HashSet<>();
        boolean namesMoved = false;
        for (Step step : steps) {
            Edit edit = step.edit();
            Optional<? extends Version<?>> now = step.kind().find(live, edit.object());
            step.precondition().check(edit.object(), now.map(Version::etag));
            // Writing back what was read asks no upstream, unless an earlier edit may have changed the object.
            if (!namesMoved
                    && !touched.contains(edit.object())
                    && now.filter(version -> version.definition().equals(edit.replacement()))
                            .isPresent()) {
                continue;
            }
            touched.add(edit.object());
            for (Command command : edit.commands().get()) {
                namesMoved |= command instanceof Command.Drop || command instanceof Command.Rename;
                statements.add(new Statement.Change(command, step.position()));
            }
        }
        return statements;
    }
}
