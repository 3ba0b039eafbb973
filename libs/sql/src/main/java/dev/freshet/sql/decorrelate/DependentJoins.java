package dev.freshet.sql.decorrelate;

import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.plan.JoinKind;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.algebra.Plans;
import java.util.List;
import java.util.Optional;
import java.util.function.IntSupplier;

/** Joins each row to what a plan gives for that row's arguments, in the cheapest way that is right. */
final class DependentJoins {
    private final Facts facts;
    private final IntSupplier ids;

    DependentJoins(Facts facts, IntSupplier ids) {
        this.facts = facts;
        this.ids = ids;
    }

    /** @param arguments over the left row */
    Plan join(Plan left, Plan right, List<Expression> arguments, JoinKind kind) {
        if (kind == JoinKind.LEFT && RowCounts.isOne(right)) {
            return join(left, right, arguments, JoinKind.INNER);
        }
        Optional<Lifted> lifted = wastesGroups(left, right) ? Optional.empty() : Lifted.of(right);
        if (lifted.isPresent()) {
            return lifted.get().joinTo(left, arguments, kind);
        }
        if (kind == JoinKind.INNER) {
            if (right instanceof Plan.Filter || right instanceof Plan.Project || right instanceof Plan.Expand) {
                return afterJoin(left, (Plan.Unary) right, arguments);
            } else if (right instanceof Plan.Reduce reduce && Equivalents.isTotal(reduce)) {
                return join(left, Equivalents.of(reduce), arguments, kind);
            } else if (right instanceof Plan.Join outer
                    && outer.kind() == JoinKind.LEFT
                    && outer.left().equals(Plans.ONE_ROW)) {
                return join(
                        left,
                        Plans.filter(outer.right(), Expressions.conjuncts(outer.condition())),
                        arguments,
                        JoinKind.LEFT);
            }
        }
        return Domain.join(left, right, arguments, kind, ids);
    }

    /** An operator that takes one row at a time can as well work on the joined rows. */
    private Plan afterJoin(Plan left, Plan.Unary operator, List<Expression> arguments) {
        int width = Plans.width(left);
        Plan joined = join(left, operator.input(), arguments, JoinKind.INNER);
        Plan moved = Plans.mapExpressions(
                operator.withInput(joined), value -> Captures.resolve(value, width, arguments::get));
        return moved instanceof Plan.Project project
                ? Plans.project(joined, Plans.concat(Plans.columns(left), project.expressions()))
                : moved;
    }

    /** Without a domain every group is computed, whether or not a row asks for it. */
    private boolean wastesGroups(Plan left, Plan right) {
        return !Captures.in(left)
                && Plans.anyMatch(right, plan -> Plans.groupColumns(plan).isPresent() && Captures.in(plan))
                && facts.asksForLittle(left, right);
    }
}
