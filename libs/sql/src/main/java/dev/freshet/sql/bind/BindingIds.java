package dev.freshet.sql.bind;

import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.algebra.Plans;
import java.util.HashMap;
import java.util.Map;

/** Gives new ids to the shared parts and recursions of a plan and of its subqueries. References to others are left alone. */
final class BindingIds {
    private final int stride;
    private int lastId;

    private BindingIds(int stride) {
        this.stride = stride;
    }

    /** Ids that depend on the plan alone, so that a subquery that is written twice gives equal expressions. */
    static Plan canonical(Plan subquery) {
        return new BindingIds(-1).renumber(subquery, Map.of());
    }

    /** Ids that no two parts of a whole statement share, as rewrites need. */
    static Plan unique(Plan statement) {
        return new BindingIds(1).renumber(statement, Map.of());
    }

    private Plan renumber(Plan plan, Map<Integer, Integer> newIds) {
        if (plan instanceof Plan.Ref reference) {
            return new Plan.Ref(newIds.getOrDefault(reference.id(), reference.id()), reference.types());
        } else if (plan instanceof Plan.Let let) {
            int id = nextId();
            return new Plan.Let(id, renumber(let.value(), newIds), renumber(let.body(), with(newIds, let.id(), id)));
        } else if (plan instanceof Plan.Recursive loop) {
            int id = nextId();
            return new Plan.Recursive(
                    id,
                    renumber(loop.base(), newIds),
                    renumber(loop.step(), with(newIds, loop.id(), id)),
                    loop.distinct());
        }
        return Plans.mapExpressions(
                Plans.mapInputs(plan, input -> renumber(input, newIds)),
                expression -> Expressions.rewrite(
                        expression,
                        part -> part instanceof Expression.Subquery subquery
                                ? new Expression.Subquery(
                                        subquery.use(), renumber(subquery.plan(), newIds), subquery.arguments())
                                : part));
    }

    private int nextId() {
        lastId += stride;
        return lastId;
    }

    private static Map<Integer, Integer> with(Map<Integer, Integer> newIds, int oldId, int newId) {
        Map<Integer, Integer> more = new HashMap<>(newIds);
        more.put(oldId, newId);
        return more;
    }
}
