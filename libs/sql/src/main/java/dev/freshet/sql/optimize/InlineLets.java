package dev.freshet.sql.optimize;

import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.algebra.Plans;
import java.util.List;

/** Puts a shared part where it is used, if that is in one place or it costs nothing, so that other rewrites reach it. */
final class InlineLets {
    private InlineLets() {}

    static Plan rewrite(Plan root) {
        return Plans.rewrite(root, plan -> plan instanceof Plan.Let let ? inline(let) : plan);
    }

    private static Plan inline(Plan.Let let) {
        if (uses(let.body(), let.id()) > 1 && !isFree(let.value())) {
            return let;
        }
        Plan body = substitute(let.body(), let);
        return uses(body, let.id()) == 0 ? body : let;
    }

    /** Leaves subqueries and lateral joins alone: within them, the value's captured arguments would mean others. */
    private static Plan substitute(Plan plan, Plan.Let let) {
        if (plan instanceof Plan.Apply apply) {
            return apply.withInputs(List.of(substitute(apply.left(), let), apply.right()));
        }
        return isReference(plan, let.id()) ? let.value() : Plans.mapInputs(plan, input -> substitute(input, let));
    }

    private static boolean isFree(Plan value) {
        return value instanceof Plan.Project project
                ? Plans.onlyPicksColumns(project) && isFree(project.input())
                : value instanceof Plan.Get || value instanceof Plan.Ref;
    }

    private static long uses(Plan body, int id) {
        return Plans.operators(body).stream()
                .filter(plan -> isReference(plan, id))
                .count();
    }

    private static boolean isReference(Plan plan, int id) {
        return plan instanceof Plan.Ref reference && reference.id() == id;
    }
}
