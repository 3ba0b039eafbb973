package dev.freshet.sql.bind;

import dev.freshet.columns.type.Field;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.syntax.Query;
import dev.freshet.sql.syntax.Select;
import dev.freshet.sql.syntax.Term;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Binds queries. */
public final class QueryBinder {
    private QueryBinder() {}

    /** Binds a query that is answered once. */
    public static BoundQuery bindRead(Query query, Names names) {
        return Lookahead.bind(lookahead -> bindRead(query, new Context(names, lookahead, false)));
    }

    private static BoundQuery bindRead(Query query, Context context) {
        WithClause with = new WithClause(query.with(), Environment.of(context));
        Output rows = body(query, with.environment());
        RowLimit limit = new RowLimit(query.ordering(), with.environment());
        rows = with.around(limit.cutsAnswer() ? rows : limit.keep(rows));
        Plan sorted = rows.order().isEmpty() ? rows.plan() : new Plan.Sort(rows.plan(), rows.order());
        return context.finish(
                rows.withPlan(limit.cutsAnswer() ? limit.cut(sorted) : sorted).shown(),
                rows.fields(),
                query.position());
    }

    /** Binds a view's query, whose first columns are renamed to {@code columnNames}. */
    public static BoundQuery bindView(Query query, List<String> columnNames, Names names) {
        return Lookahead.bind(lookahead -> bindView(query, columnNames, new Context(names, lookahead, true)));
    }

    private static BoundQuery bindView(Query query, List<String> columnNames, Context context) {
        Output output = bind(query, Environment.of(context));
        if (output.fields().isEmpty()) {
            throw Problems.invalid(query.position(), "a materialized view needs at least one column");
        }
        if (columnNames.size() > output.fields().size()) {
            throw Problems.invalid(query.position(), "the view has more column names than its query has columns");
        }
        Map<String, Field> fields = new LinkedHashMap<>();
        for (int index = 0; index < output.fields().size(); index++) {
            Field field = output.fields().get(index);
            String name = index < columnNames.size() ? columnNames.get(index) : field.name();
            if (fields.put(name, new Field(name, field.type())) != null) {
                throw Problems.invalid(
                                output.positions().get(index), "column \"" + name + "\" specified more than once")
                        .withHint("A view's columns need different names. Rename one with AS.");
            }
        }
        return context.finish(output.shown(), List.copyOf(fields.values()), query.position());
    }

    static Output bind(Query query, Environment around) {
        WithClause with = new WithClause(query.with(), around);
        Output rows = body(query, with.environment());
        return with.around(new RowLimit(query.ordering(), with.environment()).keep(rows));
    }

    /** The rows before any limit. */
    private static Output body(Query query, Environment environment) {
        List<Query.OrderItem> order = query.ordering().items();
        if (query.body() instanceof Select select) {
            return SelectBinder.bind(select, order, environment);
        }
        Output rows;
        if (query.body() instanceof Query.SetOperation operation) {
            rows = SetOperations.bind(operation, environment);
            order.forEach(QueryBinder::requireOutputColumn);
        } else {
            rows = ValuesBinder.bind((Query.Values) query.body(), environment);
        }
        return order.isEmpty()
                ? rows
                : new SelectBinder(Select.everything(List.of(), query.position()), rows.rows(), environment)
                        .output(order);
    }

    private static void requireOutputColumn(Query.OrderItem item) {
        if (!(item.term() instanceof Term.ColumnName || item.term() instanceof Term.Numeral)) {
            throw Problems.invalid(item.term().position(), "invalid UNION/INTERSECT/EXCEPT ORDER BY clause")
                    .withHint("Only result column names can be used, not expressions or functions.");
        }
    }
}
