package dev.freshet.sql.planner;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.model.catalog.View;
import dev.freshet.model.command.Command;
import dev.freshet.sql.bind.BoundQuery;
import dev.freshet.sql.bind.Names;
import dev.freshet.sql.bind.QueryBinder;
import dev.freshet.sql.bind.Table;
import dev.freshet.sql.optimize.Optimizer;
import dev.freshet.sql.parse.Statements;
import dev.freshet.sql.syntax.Query;
import java.util.List;

/** Plans queries. Any thread may call it, and a query that cannot be planned gives a {@link FreshetException}. */
public final class Planner {
    private Planner() {}

    /** Plans a query that is answered once. It may seek by any key or index that {@code names} tells of. */
    public static PlannedQuery planRead(Query query, Names names) {
        BoundQuery bound = QueryBinder.bindRead(query, names);
        return planned(bound, Optimizer.forRead(bound));
    }

    /** Plans a new view. Errors point into the request that the command came from. */
    public static PlannedQuery planView(Command.CreateView view, Names names) {
        return planView(Statements.parseQuery(view.query(), view.queryOffset()), view.columnNames(), names);
    }

    /** Plans a view that is in the catalog, for its owner to maintain. */
    public static PlannedQuery planView(View view, Names names) {
        return planView(Statements.parseQuery(view.query(), 0), view.columnNames(), names);
    }

    private static PlannedQuery planView(Query query, List<String> columnNames, Names names) {
        BoundQuery bound = QueryBinder.bindView(query, columnNames, names);
        try {
            return planned(bound, Optimizer.forView(bound));
        } catch (FreshetException refusal) {
            // A plan has no positions, and what the optimizer refuses is a use of the clock that it cannot maintain.
            throw refusal.position() == null && bound.clockPosition() > 0 ? refusal.at(bound.clockPosition()) : refusal;
        }
    }

    private static PlannedQuery planned(BoundQuery bound, Plan optimized) {
        List<Long> relations = bound.tables().stream().map(Table::id).toList();
        return new PlannedQuery(optimized, bound.fields(), bound.parameterTypes(), relations, NaturalKey.of(bound));
    }
}
