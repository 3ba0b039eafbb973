package dev.freshet.catalog.transaction;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.CatalogObject;
import dev.freshet.model.catalog.Index;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.View;
import dev.freshet.model.command.Command;
import dev.freshet.model.command.IfTaken;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Makes views and indexes follow the names that they use, each after all that it reads. */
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
        draft.catalog().all(View.class).forEach(view -> visit(view.name()));
        draft.catalog().all(Index.class).forEach(this::follow);
        return refusals;
    }

    private void visit(QualifiedName name) {
        if (path.contains(name)) {
            refusals.add(cycle(name));
        } else if (visited.add(name) && draft.catalog().relation(name).orElse(null) instanceof View view) {
            path.add(name);
            view.bindings().forEach(binding -> visit(binding.name()));
            path.remove(name);
            if (!view.bindings().stream().allMatch(this::holds)) {
                rebind(
                        view,
                        () -> Views.define(
                                draft,
                                new Command.CreateView(name, view.columnNames(), view.query(), 0, IfTaken.REPLACE)));
            }
        }
    }

    private boolean holds(View.Binding binding) {
        return draft.catalog().relation(binding.name()).stream()
                .map(Relation::id)
                .toList()
                .equals(binding.relations());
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
            refusals.add(new FreshetException(
                            ErrorCode.HAS_DEPENDENTS,
                            ObjectNames.of(dependent) + " would no longer be valid: " + failure.detail())
                    .withHint("Replace or drop it in the same request."));
        }
    }

    private FreshetException cycle(QualifiedName name) {
        String names = path.subList(path.indexOf(name), path.size()).stream()
                .map(member -> "\"" + member + "\" reads ")
                .collect(Collectors.joining());
        return new FreshetException(
                ErrorCode.HAS_DEPENDENTS, "the definitions would form a cycle: " + names + "\"" + name + "\"");
    }
}
