package dev.freshet.sql.bind;

import dev.freshet.columns.sort.SortKey;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.syntax.Query;
import dev.freshet.sql.syntax.Select;
import dev.freshet.sql.syntax.Term;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.UnaryOperator;

/** Binds one SELECT, in the order in which its clauses take effect. */
final class SelectBinder {
    private final Select select;
    private final Rows from;
    private final Environment environment;
    private final Deferred deferred;
    private final TermBinder terms;

    SelectBinder(Select select, Rows from, Environment environment) {
        this.select = select;
        this.from = from;
        this.environment = environment;
        this.deferred = new Deferred(from.plan().types().size(), select.windows());
        this.terms = new TermBinder(environment, from.scope(), Clause.selectList(deferred));
    }

    static Output bind(Select select, List<Query.OrderItem> order, Environment environment) {
        for (Select.Item item : select.items()) {
            if (select.from().isEmpty()
                    && item.term() instanceof Term.Star star
                    && star.qualifier().isEmpty()) {
                throw Problems.invalid(star.position(), "SELECT * with no tables specified is not valid");
            }
        }
        long recursiveReads = environment.recursiveReads();
        SelectBinder binder = new SelectBinder(select, new FromBinder(environment).bind(select.from()), environment);
        boolean recursive = environment.recursiveReads() > recursiveReads;
        Output output = binder.output(order);
        if (recursive && binder.isAggregated()) {
            throw Problems.invalid(
                    select.from().get(0).position(),
                    "aggregate functions are not allowed in a recursive query's recursive term");
        }
        return output;
    }

    Output output(List<Query.OrderItem> orderBy) {
        Stages stages = new Stages(environment.context(), from, deferred);
        if (select.where() != null) {
            stages.filter(terms.in(Clause.perRow("WHERE").withClock()).condition(select.where(), "WHERE"));
        }
        SelectList outputs = new SelectList(select.items(), terms);
        Term havingTerm = select.grouping().having();
        Expression having = havingTerm == null
                ? Expression.TRUE
                : terms.in(Clause.perGroup("HAVING", deferred).withClock()).condition(havingTerm, "HAVING");
        List<SortKey> order = order(orderBy, outputs);
        List<Integer> distinctOn = distinctOn(order, outputs);
        List<Expression> values = new ArrayList<>(outputs.expressions());
        if (select.grouping().written()
                || !deferred.all(AggregateUse.class).isEmpty()
                || !deferred.all(Deferred.GroupingUse.class).isEmpty()) {
            Groups groups = new Groups(select.grouping(), key -> groupKey(key, outputs));
            groups.addDeterminedKeys(from.scope(), deferred.columnsReadPerGroup(values, having));
            stages.group(groups);
            stages.filter(having);
        }
        stages.window();
        stages.expand(values);
        Projection projection = new Projection(values.stream().map(stages::lift).toList(), UnaryOperator.identity());
        if (order.isEmpty() && !select.distinct()) {
            order = projection.addOrder(stages.impliedOrder());
        }
        Plan plan = projection.over(stages.plan());
        if (select.distinct()) {
            plan = distinct(plan, outputs);
        } else if (!distinctOn.isEmpty()) {
            plan = new Plan.TopK(
                    plan,
                    distinctOn,
                    order.stream()
                            .filter(key -> !distinctOn.contains(key.column()))
                            .toList(),
                    0,
                    1,
                    false);
        }
        return new Output(plan, outputs.fields(), outputs.positions(), order, outputs.literals(), outputs.whenNamed());
    }

    /** Whether it has aggregates, or else a row even when its input has none. */
    private boolean isAggregated() {
        return !deferred.all(AggregateUse.class).isEmpty()
                || (select.grouping().written() && select.grouping().sets().contains(List.<Term>of()));
    }

    /** In GROUP BY, unlike ORDER BY, an input's column wins over an output of the same name. */
    private Expression groupKey(Term key, SelectList outputs) {
        boolean namesInput = key instanceof Term.ColumnName column
                && !from.scope().named(column.name()).isEmpty();
        OptionalInt output = outputs.referredToBy(key, !namesInput, "GROUP BY");
        return output.isPresent() ? outputs.expressions().get(output.getAsInt()) : terms.value(key);
    }

    private List<SortKey> order(List<Query.OrderItem> items, SelectList outputs) {
        int shown = outputs.fields().size();
        Map<Integer, SortKey> keys = new LinkedHashMap<>();
        for (Query.OrderItem item : items) {
            int column = outputs.sortColumn(item.term(), "ORDER BY");
            if (select.distinct() && column >= shown) {
                throw Problems.invalid(
                        item.term().position(), "for SELECT DISTINCT, ORDER BY expressions must appear in select list");
            }
            keys.putIfAbsent(column, new SortKey(column, item.descending(), item.nullsFirst()));
        }
        return List.copyOf(keys.values());
    }

    private List<Integer> distinctOn(List<SortKey> order, SelectList outputs) {
        List<Integer> columns = select.distinctOn().stream()
                .map(term -> outputs.sortColumn(term, "DISTINCT ON"))
                .distinct()
                .toList();
        if (!order.stream().limit(columns.size()).map(SortKey::column).allMatch(columns::contains)) {
            throw Problems.invalid(
                    select.distinctOn().get(0).position(),
                    "SELECT DISTINCT ON expressions must match initial ORDER BY expressions");
        }
        return columns;
    }

    private static Plan distinct(Plan plan, SelectList outputs) {
        List<Type> types = plan.types();
        List<Integer> positions = outputs.positions();
        List<Integer> columns = Projection.firstColumns(types.size());
        columns.forEach(column -> Problems.requireOrdered(types.get(column), "DISTINCT", positions.get(column)));
        return new Plan.Reduce(plan, columns, List.of());
    }
}
