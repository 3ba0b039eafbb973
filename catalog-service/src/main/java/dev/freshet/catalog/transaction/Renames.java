package dev.freshet.catalog.transaction;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.Alias;
import dev.freshet.model.catalog.CatalogObject;
import dev.freshet.model.catalog.Index;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.command.Command;
import dev.freshet.model.command.IfTaken;
import dev.freshet.model.command.ObjectName;

/** {@code RENAME TO}. An object keeps its id and its rows. Definitions that use its old name must find something else there. */
final class Renames {
    private Renames() {}

    static void rename(Draft draft, Command.Rename command) {
        CatalogObject object = draft.require(command.object());
        QualifiedName to = command.to();
        boolean moves = !to.schema().equals(command.object().schema());
        if (moves && object instanceof Index) {
            throw new FreshetException(
                    ErrorCode.INVALID_STATEMENT, command.object() + " cannot leave the schema of its relation");
        }
        give(draft, object, to);
        if (moves) {
            for (CatalogObject dependent : draft.dependents(object)) {
                if (dependent instanceof Index index) {
                    give(
                            draft,
                            index,
                            new QualifiedName(to.schema(), index.name().name()));
                }
            }
        }
    }

    private static void give(Draft draft, CatalogObject object, QualifiedName name) {
        draft.claim(ObjectName.of(ObjectNames.of(object).kind(), name), IfTaken.FAIL);
        if (object instanceof Relation relation) {
            draft.redefine(relation.renamed(name));
        } else if (object instanceof Alias alias) {
            draft.redefine(new Alias(alias.id(), name, alias.target(), alias.previous(), alias.serving()));
        } else {
            Index index = (Index) object;
            draft.redefine(new Index(index.id(), name, index.relationId(), index.key()));
        }
    }
}
