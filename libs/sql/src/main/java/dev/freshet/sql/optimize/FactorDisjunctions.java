package dev.freshet.sql.optimize;

import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.algebra.Plans;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Turns {@code (k AND a) OR (k AND b)} into {@code k AND (a OR b)}, since {@code k} is often a join's key. */
final class FactorDisjunctions {
    private FactorDisjunctions() {}

    static Plan rewrite(Plan root) {
        return Plans.rewrite(root, plan -> {
            if (!(plan instanceof Plan.Filter || plan instanceof Plan.Join)) {
                return plan;
            }
            return Plans.mapExpressions(
                    plan,
                    whole -> Expressions.allOf(Expressions.conjuncts(whole).stream()
                            .flatMap(condition -> factor(condition).stream())
                            .toList()));
        });
    }

    private static List<Expression> factor(Expression condition) {
        if (!(condition instanceof Expression.Or or)) {
            return List.of(condition);
        }
        List<List<Expression>> arms =
                or.operands().stream().map(Expressions::conjuncts).toList();
        Set<Expression> common = new LinkedHashSet<>(arms.get(0));
        arms.forEach(arm -> common.retainAll(new HashSet<>(arm)));
        if (common.isEmpty()) {
            return List.of(condition);
        }
        List<Expression> factors = new ArrayList<>(common);
        factors.add(new Expression.Or(arms.stream()
                .map(arm -> Expressions.allOf(
                        arm.stream().filter(part -> !common.contains(part)).toList()))
                .toList()));
        return factors;
    }
}
