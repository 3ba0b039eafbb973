package dev.freshet.sql.optimize;

import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.plan.JoinKind;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.algebra.Conditions;
import dev.freshet.sql.algebra.Hazards;
import dev.freshet.sql.algebra.Plans;
import java.util.List;
import java.util.Optional;

/** Turns a join with one row of settings, such as {@code (SELECT 20 AS floor)}, into columns that conditions see through. */
final class InlineSingleRows {
    private InlineSingleRows() {}

    static Plan rewrite(Plan root) {
        return Plans.rewrite(
                root, plan -> plan instanceof Plan.Join join && join.kind() == JoinKind.INNER ? inline(join) : plan);
    }

    private static Plan inline(Plan.Join join) {
        return onlyRow(join.right())
                .map(row -> Plans.extend(join.left(), row))
                .or(() -> onlyRow(join.left())
                        .map(row -> Plans.project(join.right(), Plans.concat(row, Plans.columns(join.right())))))
                .map(rows -> Plans.filter(rows, Expressions.conjuncts(join.condition())))
                .orElse(join);
    }

    private static Optional<List<Expression>> onlyRow(Plan plan) {
        if (plan instanceof Plan.Project project) {
            return onlyRow(project.input())
                    .flatMap(row -> Conditions.inlineAll(project.expressions(), row))
                    .filter(row -> row.stream().noneMatch(Hazards::mayFail));
        }
        return plan instanceof Plan.Constant constant && constant.rows().size() == 1 && !Hazards.mayFail(plan)
                ? Optional.of(constant.rows().get(0))
                : Optional.empty();
    }
}
