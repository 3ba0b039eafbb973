package dev.freshet.catalog.transaction;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.Alias;
import dev.freshet.model.catalog.CatalogObject;
import dev.freshet.model.catalog.Index;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.View;
import dev.freshet.model.command.Command;
import dev.freshet.model.command.IfTaken;
import dev.freshet.model.command.ObjectName;
import dev.freshet.sql.bind.Names;
import dev.freshet.sql.planner.Planner;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Checks aliases, and makes views, indexes and holds follow the names that they use, each after all that it reads. */
final class Rebinding {
    private final Draft draft;
    private final Set<QualifiedName> visited = new HashSet<>();
    private final List<QualifiedName> path = new ArrayList<>();
    private final List<FreshetException> refusals = new ArrayList<>();

    private Rebinding(Draft draft) {
        this.draft = draft;
    }

    /** Rebinds all that can be. The rest stays as it is, since a later statement may mend or drop it. */
    static void attempt(Draft draft) {
        new Rebinding(draft).run();
    }

    /** Rebinds everything, or refuses the transaction. */
    static void require(Draft draft) {
        List<FreshetException> refusals = new Rebinding(draft).run();
        if (!refusals.isEmpty()) {
            throw refusals.get(0);
        }
    }

    private List<FreshetException> run() {
        draft.catalog().all(Alias.class).forEach(alias -> visit(alias.name()));
        draft.catalog().all(View.class).forEach(view -> visit(view.name()));
        draft.catalog().all(Index.class).forEach(this::follow);
        Holds.follow(draft);
        return refusals;
    }

    private void visit(QualifiedName name) {
        if (path.contains(name)) {
            refusals.add(cycle(name));
        } else if (visited.add(name)) {
            path.add(name);
            draft.catalog().alias(name).ifPresent(this::check);
            if (draft.catalog().relation(name).orElse(null) instanceof View view) {
                follow(view);
            }
            path.remove(name);
        }
    }

    private void check(Alias alias) {
        alias.target().names().forEach(this::visit);
        // One that an upstream has made invalid must not refuse requests that have nothing to do with it.
        if (References.from(draft.catalog(), alias.name()).stream().noneMatch(this::hasChanged)) {
            return;
        }
        try {
            Planner.checkAlias(alias.name(), Names.of(draft.catalog()));
        } catch (FreshetException failure) {
            refusals.add(hasChanged(alias.name()) ? failure : invalid(alias, failure));
        }
    }

    private boolean hasChanged(QualifiedName name) {
        return !References.resolve(draft.base(), name).equals(References.resolve(draft.catalog(), name));
    }

    private void follow(View view) {
        boolean holds = true;
        for (View.Binding binding : view.bindings()) {
            // After a binding that has changed come names that the view may no longer use, and that then form no cycle.
            if (holds || Collections.disjoint(References.from(draft.catalog(), binding.name()), path)) {
                visit(binding.name());
            }
            holds = holds && holds(binding);
        }
        if (!holds) {
            rebind(
                    view,
                    () -> Views.define(
                            draft,
                            new Command.CreateView(
                                    view.name(),
                                    view.columnNames(),
                                    view.query(),
                                    0,
                                    null,
                                    view.runner(),
                                    IfTaken.REPLACE)));
            draft.catalog()
                    .relation(view.name())
                    .filter(rebound -> !rebound.equals(view))
                    .ifPresent(rebound -> References.of(rebound).forEach(this::visit));
        }
    }

    private boolean holds(View.Binding binding) {
        try {
            return Names.of(draft.catalog()).binding(binding.name()).equals(Optional.of(binding));
        } catch (FreshetException invalidAlias) {
            return false;
        }
    }

    private void follow(Index index) {
        draft.replaced(index.relationId())
                .ifPresent(old -> rebind(
                        index,
                        () -> Indexes.define(
                                draft,
                                index.name(),
                                draft.catalog().get(Relation.class, draft.latest(old.id())),
                                Indexes.columnNames(index, old))));
    }

    private void rebind(CatalogObject dependent, Runnable define) {
        try {
            define.run();
        } catch (FreshetException failure) {
            refusals.add(invalid(dependent, failure));
        }
    }

    private static FreshetException invalid(CatalogObject dependent, FreshetException cause) {
        ObjectName name = ObjectNames.of(dependent);
        // What is wrong with an alias begins with its name.
        String detail = cause.detail().replace(name + ": ", "");
        return new FreshetException(ErrorCode.HAS_DEPENDENTS, name + " would no longer be valid: " + detail)
                .withHint(
                        "Replace or drop it in the same request. After a RENAME, an alias of the old name keeps it valid.");
    }

    private FreshetException cycle(QualifiedName name) {
        String names = path.subList(path.indexOf(name), path.size()).stream()
                .map(member -> "\"" + member + "\" reads ")
                .collect(Collectors.joining());
        return new FreshetException(
                ErrorCode.CYCLE, "the definitions would form a cycle: " + names + "\"" + name + "\"");
    }
}
