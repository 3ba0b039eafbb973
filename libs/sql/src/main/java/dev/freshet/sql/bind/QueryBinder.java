package dev.freshet.sql.bind;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.sort.SortKey;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Typing;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.syntax.Query;
import dev.freshet.sql.syntax.Term;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Binds queries. */
public final class QueryBinder {
    /** A query's rows, with where in the text each column was asked for. */
    record Output(Plan plan, List<Field> fields, List<Integer> positions) {}

    private final boolean maintained;
    private final Context context;

    private QueryBinder(Names names, boolean maintained) {
        this.maintained = maintained;
        this.context = new Context(names, new Parameters(!maintained));
    }

    /** Binds a query that is answered once. */
    public static BoundQuery bindRead(Query query, Names names) {
        QueryBinder binder = new QueryBinder(names, false);
        Output output = binder.bind(query);
        return binder.finish(output.plan, output.fields);
    }

    /** Binds a view's query, whose first columns are renamed to {@code columnNames}. */
    public static BoundQuery bindView(Query query, List<String> columnNames, Names names) {
        QueryBinder binder = new QueryBinder(names, true);
        Output output = binder.bind(query);
        if (output.fields.isEmpty()) {
            throw Problems.invalid(query.position(), "a materialized view needs at least one column");
        }
        if (columnNames.size() > output.fields.size()) {
            throw Problems.invalid(query.position(), "the view has more column names than its query has columns");
        }
        Map<String, Field> fields = new LinkedHashMap<>();
        for (int index = 0; index < output.fields.size(); index++) {
            Field field = output.fields.get(index);
            String name = index < columnNames.size() ? columnNames.get(index) : field.name();
            if (fields.put(name, new Field(name, field.type())) != null) {
                throw Problems.invalid(output.positions.get(index), "column \"" + name + "\" specified more than once")
                        .withHint("A view's columns need different names. Rename one with AS.");
            }
        }
        return binder.finish(output.plan, List.copyOf(fields.values()));
    }

    private BoundQuery finish(Plan plan, List<Field> fields) {
        return new BoundQuery(plan, fields, context.parameters().types(), context.tables());
    }

    private Output bind(Query query) {
        FromBinder.Rows rows = new FromBinder(context, this::bind).bind(query.from());
        Scope scope = rows.scope();
        Plan input = rows.plan();
        if (query.where() != null) {
            input = new Plan.Filter(
                    input, TermBinder.perRow(context, scope, "WHERE").condition(query.where(), "WHERE"));
        }
        refuseStarOfNothing(query);
        Aggregation aggregation = new Aggregation(context, scope, input);
        TermBinder terms = new TermBinder(context, scope, aggregation);
        SelectList outputs = new SelectList(query.items(), scope, terms, aggregation);
        Term havingTerm = query.grouping().having();
        Expression having = havingTerm == null ? null : terms.condition(havingTerm, "HAVING");
        List<SortKey> order = order(query, outputs);
        for (Term key : query.grouping().keys()) {
            aggregation.addKey(groupKey(key, scope, terms, outputs), key.position());
        }

        Plan plan = query.grouping().written() || aggregation.hasAggregates()
                ? aggregation.group(outputs.expressions(), having)
                : new Plan.Project(input, outputs.expressions());
        if (query.distinct()) {
            plan = distinct(plan, outputs);
        }
        if (!order.isEmpty() && !maintained) {
            plan = new Plan.Sort(plan, order);
        }
        List<Field> fields = outputs.fields();
        List<Expression> shown =
                Scope.entries(fields).stream().map(Scope.Entry::value).toList();
        return new Output(new Plan.Project(limit(plan, query.ordering()), shown), fields, outputs.positions());
    }

    private static void refuseStarOfNothing(Query query) {
        for (Query.Item item : query.items()) {
            if (query.from().isEmpty() && item.term() instanceof Term.Star star) {
                throw Problems.invalid(star.position(), "SELECT * with no tables specified is not valid");
            }
        }
    }

    /** In GROUP BY, unlike ORDER BY, an input's column wins over an output of the same name. */
    private static Expression groupKey(Term key, Scope scope, TermBinder terms, SelectList outputs) {
        boolean namesInput = key instanceof Term.ColumnName column
                && !scope.named(column.name()).isEmpty();
        OptionalInt output = outputs.referredToBy(key, !namesInput, "GROUP BY");
        return output.isPresent() ? outputs.expressions().get(output.getAsInt()) : terms.value(key);
    }

    private static List<SortKey> order(Query query, SelectList outputs) {
        int shown = outputs.fields().size();
        Map<Integer, SortKey> keys = new LinkedHashMap<>();
        for (Query.OrderItem item : query.ordering().items()) {
            int position = item.term().position();
            int column = outputs.sortColumn(item.term());
            if (query.distinct() && column >= shown) {
                throw Problems.invalid(
                        position, "for SELECT DISTINCT, ORDER BY expressions must appear in select list");
            }
            Problems.requireOrdered(outputs.expressions().get(column).type(), "ORDER BY", position);
            keys.putIfAbsent(column, new SortKey(column, item.descending(), item.nullsFirst()));
        }
        return List.copyOf(keys.values());
    }

    private static Plan distinct(Plan plan, SelectList outputs) {
        List<Type> types = plan.types();
        List<Integer> positions = outputs.positions();
        List<Integer> columns = IntStream.range(0, types.size()).boxed().toList();
        columns.forEach(column -> Problems.requireOrdered(types.get(column), "DISTINCT", positions.get(column)));
        return new Plan.Reduce(plan, columns, List.of());
    }

    private Plan limit(Plan plan, Query.Ordering ordering) {
        Expression count = rowCount(ordering.limit(), "LIMIT");
        Expression offset = rowCount(ordering.offset(), "OFFSET");
        return count == null && offset == null ? plan : new Plan.Limit(plan, count, offset);
    }

    private @Nullable Expression rowCount(@Nullable Term term, String clause) {
        if (term == null) {
            return null;
        }
        if (maintained) {
            throw Problems.at(
                            term.position(), ErrorCode.UNSUPPORTED, clause + " in a materialized view is not supported")
                    .withHint("Leave it out, and use ORDER BY and LIMIT when you read the view.");
        }
        if (term instanceof Term.Numeral number && number.digits().matches("-0*[1-9].*")) {
            throw Problems.invalid(term.position(), clause + " must not be negative");
        }
        TermBinder terms = TermBinder.perRow(context, Scope.EMPTY, clause);
        return Problems.locating(term.position(), () -> Typing.coerce(terms.operand(term), Type.BIGINT, clause));
    }
}
