package dev.freshet.sql.bind;

import dev.freshet.columns.sort.SortKey;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expression.ColumnRef;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.plan.TableCall;
import dev.freshet.dataflow.plan.WindowCall;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The plan of one SELECT as it grows. Each stage computes some {@link Deferred} calls, which later ones can then read. */
final class Stages {
    private final Context context;
    private final Deferred deferred;
    private final Map<Integer, Expression> computed = new HashMap<>();
    private final List<Sorted> order;
    private boolean ordered;
    private Plan plan;

    /** The first columns of the plan, once it is grouped. */
    private @Nullable List<Expression> keys;

    Stages(Context context, Rows from, Deferred deferred) {
        this.context = context;
        this.deferred = deferred;
        this.order = new ArrayList<>(from.order());
        this.ordered = from.ordered();
        this.plan = from.plan();
    }

    Plan plan() {
        return plan;
    }

    /** The order that the plan's rows have with no ORDER BY, over its own columns. */
    List<Sorted> impliedOrder() {
        return ordered ? List.copyOf(order) : List.of();
    }

    /** Restates an expression that was bound over the input's row over the plan's. */
    Expression lift(Expression expression) {
        int key = keyIndex(expression);
        if (key >= 0) {
            return new ColumnRef(key, expression.type());
        }
        if (!(expression instanceof ColumnRef column)) {
            return Expressions.mapChildren(expression, this::lift);
        }
        Expression value = computed.get(column.index());
        if (value != null) {
            return value;
        }
        Optional<Deferred.Use> use = deferred.at(column.index());
        if (use.isPresent()) {
            // Other clauses refuse such a call when they are bound, but GROUP BY can refer to the select list.
            throw use.get().feature().refusal("GROUP BY", deferred.position(column.index()));
        }
        if (keys != null) {
            throw deferred.ungrouped(column);
        }
        return column;
    }

    void filter(Expression condition) {
        if (!condition.equals(Expression.TRUE)) {
            plan = new Plan.Filter(plan, lift(condition));
        }
    }

    void group(Groups groups) {
        // Taken first, since the columns that follow are not those of the input.
        List<Sorted> inputOrder = List.copyOf(order);
        expand(groups.keys());
        Map<Integer, AggregateUse> aggregates = deferred.all(AggregateUse.class);
        plan = groups.reduce(
                plan,
                aggregates.values().stream()
                        .map(use -> use.orElseInOrder(inputOrder))
                        .toList(),
                this::lift);
        computed.clear();
        order.clear();
        ordered = false;
        keys = groups.keys();
        place(aggregates.keySet(), plan.types().size() - aggregates.size());
        aggregates.values().forEach(use -> use.perGroup().forEach(this::lift));
        deferred.all(Deferred.GroupingUse.class)
                .forEach((column, use) ->
                        computed.put(column, groups.grouping(use.perGroup(), deferred.position(column))));
    }

    /** Adds an operator for each window, which computes all the calls over it. */
    void window() {
        Map<WindowUse.Over, Map<Integer, WindowUse>> windows = new LinkedHashMap<>();
        deferred.all(WindowUse.class)
                .forEach((column, use) -> windows.computeIfAbsent(use.over(), over -> new LinkedHashMap<>())
                        .put(column, use));
        windows.forEach((over, uses) -> {
            context.countOperator(deferred.position(uses.keySet().iterator().next()));
            Projection input = new Projection(Projection.columns(plan.types()), this::lift);
            List<Integer> partition = input.addAll(over.partition());
            List<SortKey> sortKeys = over.followsInput() ? inputOrder() : input.addOrder(over.order());
            List<WindowCall> calls =
                    uses.values().stream().map(use -> use.call(input)).toList();
            plan = new Plan.Window(input.over(plan), partition, sortKeys, calls);
            place(uses.keySet(), plan.types().size() - calls.size());
        });
    }

    /** Computes the set-returning functions in some values: inner ones first, and those of one depth side by side. */
    void expand(List<Expression> values) {
        for (Map<Integer, TableCall> ready = readyCalls(values); !ready.isEmpty(); ready = readyCalls(values)) {
            context.countOperator(deferred.position(ready.keySet().iterator().next()));
            int width = plan.types().size();
            plan = new Plan.Expand(
                    plan,
                    ready.values().stream()
                            .map(call -> call.mapArguments(this::lift))
                            .toList(),
                    true);
            place(ready.keySet(), width);
            order.add(Sorted.ascending(Projection.lastColumn(plan)));
        }
    }

    private List<SortKey> inputOrder() {
        return new Projection(Projection.columns(plan.types()), UnaryOperator.identity()).addOrder(order);
    }

    private Map<Integer, TableCall> readyCalls(List<Expression> values) {
        Map<Integer, TableCall> ready = new TreeMap<>();
        values.forEach(value -> findReadyCalls(value, ready));
        return ready;
    }

    /** Gathers the set-returning calls that wait for no other, and says whether the value waits for any. */
    private boolean findReadyCalls(Expression value, Map<Integer, TableCall> ready) {
        if (keyIndex(value) >= 0) {
            return false;
        }
        if (value instanceof ColumnRef column
                && !computed.containsKey(column.index())
                && deferred.at(column.index()).orElse(null) instanceof Deferred.SetUse use) {
            if (!findReadyCalls(use.call().arguments(), ready)) {
                ready.put(column.index(), use.call());
            }
            return true;
        }
        return findReadyCalls(Expressions.children(value), ready);
    }

    private boolean findReadyCalls(List<Expression> values, Map<Integer, TableCall> ready) {
        boolean waits = false;
        for (Expression value : values) {
            waits |= findReadyCalls(value, ready);
        }
        return waits;
    }

    private int keyIndex(Expression expression) {
        return keys == null || expression instanceof Expression.Literal ? -1 : keys.indexOf(expression);
    }

    /** Notes that some calls are now the plan's columns from {@code first} on. */
    private void place(Set<Integer> calls, int first) {
        Iterator<Expression> columns = Projection.columns(plan.types()).listIterator(first);
        calls.forEach(call -> computed.put(call, columns.next()));
    }
}
