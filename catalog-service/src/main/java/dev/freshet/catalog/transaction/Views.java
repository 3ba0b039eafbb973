package dev.freshet.catalog.transaction;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.partition.PartitionedPlan;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.Retention;
import dev.freshet.model.catalog.View;
import dev.freshet.model.command.Command;
import dev.freshet.model.command.ObjectKind;
import dev.freshet.model.command.ObjectName;
import dev.freshet.sql.bind.Names;
import dev.freshet.sql.bind.Table;
import dev.freshet.sql.planner.PlannedQuery;
import dev.freshet.sql.planner.Planner;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** {@code CREATE} and {@code ALTER MATERIALIZED VIEW}. */
final class Views {
    private Views() {}

    static void create(Draft draft, Command.CreateView command) {
        if (draft.claim(ObjectName.of(ObjectKind.VIEW, command.name()), command.ifTaken())) {
            define(draft, command);
        }
    }

    static void set(Draft draft, Command.SetViewOptions command) {
        View view = (View) draft.require(ObjectName.of(ObjectKind.VIEW, command.name()));
        draft.update(view.retaining(command.retain()));
    }

    /** Binds a definition to the draft's names. It follows any view of its name as a new generation, unless they compute the same. */
    static void define(Draft draft, Command.CreateView command) {
        ViewNames names = new ViewNames(Names.of(draft.catalog()));
        PlannedQuery planned;
        try {
            planned = Planner.planView(command, names);
        } catch (FreshetException e) {
            throw names.explain(e);
        }
        if (command.runner().onFlink()) {
            // Only to refuse now what its owner could not run.
            PartitionedPlan.of(
                    planned.plan(),
                    RowOrder.of(planned.plan().types(), planned.key()),
                    command.runner().parallelism());
        }
        LongFunction<Relation> view = id -> new View(
                id,
                command.name(),
                command.columnNames(),
                command.query(),
                planned.fields(),
                planned.key(),
                planned.bindings(),
                Retention.DEFAULT,
                command.runner());
        if (draft.catalog().relation(command.name()).orElse(null) instanceof View old
                && view.apply(old.id()) instanceof View rebound
                && computesTheSame(old, rebound, draft.catalog())) {
            draft.update(rebound.retaining(Objects.requireNonNullElse(command.retain(), old.retain())));
        } else {
            draft.define(command.name(), command.retain(), view);
        }
    }

    /** Whether only the names between a view and its inputs have changed, so that its rows and its owner's state hold. */
    private static boolean computesTheSame(View old, View rebound, Catalog catalog) {
        return old.query().equals(rebound.query())
                && old.runner().equals(rebound.runner())
                && old.columnNames().equals(rebound.columnNames())
                && old.columns().equals(rebound.columns())
                && old.key().equals(rebound.key())
                && old.inputs().equals(rebound.inputs())
                && (old.bindings().equals(rebound.bindings())
                        || plan(old, catalog).equals(plan(rebound, catalog)));
    }

    private static Plan plan(View view, Catalog catalog) {
        return Planner.planView(view, Names.boundBy(view, catalog, id -> 0)).plan();
    }

    /** The catalog's names. They lack the system relations, but asking for one is no misspelling. */
    private static final class ViewNames implements Names {
        private final Names catalog;

        private @Nullable QualifiedName systemRelation;

        ViewNames(Names catalog) {
            this.catalog = catalog;
        }

        @Override
        public Optional<Table> find(QualifiedName name) {
            if (name.schema().equals(QualifiedName.SYSTEM_SCHEMA)) {
                systemRelation = name;
            }
            return catalog.find(name);
        }

        @Override
        public Optional<View.Binding> binding(QualifiedName name) {
            return catalog.binding(name);
        }

        @Override
        public List<Expression> guarantees(Table table) {
            return catalog.guarantees(table);
        }

        @Override
        public List<QualifiedName> all() {
            return catalog.all();
        }

        FreshetException explain(FreshetException failure) {
            Integer position = failure.position();
            if (systemRelation == null || position == null) {
                return failure;
            }
            return new FreshetException(
                            ErrorCode.UNSUPPORTED,
                            "a materialized view cannot read the system relation \"" + systemRelation + "\"")
                    .withHint("Query it directly.")
                    .at(position);
        }
    }
}
