package dev.freshet.sql.planner;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.dataflow.operator.Circuit;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.View;
import dev.freshet.model.command.Command;
import dev.freshet.sql.algebra.Plans;
import dev.freshet.sql.bind.BoundQuery;
import dev.freshet.sql.bind.Names;
import dev.freshet.sql.bind.QueryBinder;
import dev.freshet.sql.bind.Resolution;
import dev.freshet.sql.bind.Table;
import dev.freshet.sql.optimize.Optimizer;
import dev.freshet.sql.parse.Statements;
import dev.freshet.sql.render.Quoting;
import dev.freshet.sql.syntax.Query;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Plans queries. Any thread may call it, and a query that cannot be planned gives a {@link FreshetException}. */
public final class Planner {
    private Planner() {}

    /** Plans a query that is answered once. It may seek by any key or index that {@code names} tells of. */
    public static PlannedQuery planRead(Query query, Names names) {
        BoundQuery bound = QueryBinder.bindRead(query, names);
        Resolution found = bound.names();
        List<Plan> boundaries = Plans.map(found.boundaries(), boundary -> Optimizer.forRead(bound.withPlan(boundary)));
        Plan plan = Optimizer.forRead(bound);
        Set<Long> read = new HashSet<>(found.required());
        Plans.concat(boundaries, List.of(plan)).forEach(each -> read.addAll(Circuit.relations(each)));
        return planned(
                bound,
                plan,
                read::contains,
                new Resolution(found.written(), found.bindings(), found.required(), found.guarantees(), boundaries));
    }

    /** Refuses an alias that cannot be read, naming it and the cause. */
    public static void checkAlias(QualifiedName alias, Names names) {
        try {
            QueryBinder.bindRead(Statements.parseQuery("SELECT * FROM " + Quoting.name(alias), 0), names);
        } catch (FreshetException failure) {
            // Its position is in a query that nobody wrote.
            FreshetException refusal = new FreshetException(
                    failure.code(),
                    failure.code() == ErrorCode.TOO_LARGE
                            ? "alias \"" + alias + "\" is too large: " + failure.detail()
                            : failure.detail());
            throw failure.hint() == null ? refusal : refusal.withHint(failure.hint());
        }
    }

    /** Plans a new view. Errors point into the request that the command came from. */
    public static PlannedQuery planView(Command.CreateView view, Names names) {
        return planView(Statements.parseQuery(view.query(), view.queryOffset()), view.columnNames(), names);
    }

    /** Plans a view that is in the catalog, for its owner to maintain. */
    public static PlannedQuery planView(View view, Names names) {
        return planView(Statements.parseQuery(view.query(), 0), view.columnNames(), names);
    }

    /** Plans a query whose changes are followed without being stored. */
    public static Plan planChanges(Query query, Names names) {
        return planView(query, List.of(), names).plan();
    }

    private static PlannedQuery planView(Query query, List<String> columnNames, Names names) {
        BoundQuery bound = QueryBinder.bindView(query, columnNames, names);
        try {
            return planned(bound, Optimizer.forView(bound), id -> true, bound.names());
        } catch (FreshetException refusal) {
            // A plan has no positions, and what the optimizer refuses is a use of the clock that it cannot maintain.
            throw refusal.position() == null && bound.clockPosition() > 0 ? refusal.at(bound.clockPosition()) : refusal;
        }
    }

    private static PlannedQuery planned(BoundQuery bound, Plan optimized, Predicate<Long> read, Resolution names) {
        List<Long> relations =
                bound.tables().stream().map(Table::id).filter(read).toList();
        return new PlannedQuery(
                optimized, bound.fields(), bound.parameterTypes(), relations, NaturalKey.of(bound), names);
    }
}
