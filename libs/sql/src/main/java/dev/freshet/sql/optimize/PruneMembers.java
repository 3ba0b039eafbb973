package dev.freshet.sql.optimize;

import dev.freshet.dataflow.expression.Constants;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.dataflow.expression.Typing;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.algebra.Comparison;
import dev.freshet.sql.algebra.Conditions;
import dev.freshet.sql.algebra.Plans;
import dev.freshet.sql.bind.BoundQuery;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Drops each member of an alias on which the conditions that have reached it cannot hold. */
final class PruneMembers {
    private final Map<Long, List<Expression>> guarantees;

    PruneMembers(BoundQuery query) {
        this.guarantees = query.names().guarantees();
    }

    Plan rewrite(Plan root) {
        return guarantees.isEmpty() ? root : Plans.rewrite(root, this::prune);
    }

    private Plan prune(Plan plan) {
        if (plan instanceof Plan.Union) {
            return Plans.union(
                    plan.types(),
                    plan.inputs().stream().filter(input -> !isEmpty(input)).toList());
        }
        if (plan instanceof Plan.Filter filter
                && filter.input() instanceof Plan.Get get
                && guarantees.containsKey(get.relation())) {
            List<Expression> conditions = Expressions.conjuncts(Constants.fold(filter.condition()));
            return contradict(Plans.concat(conditions, guarantees.get(get.relation())))
                    ? nothing(plan)
                    : Plans.filter(get, conditions);
        }
        boolean needsFirstInput = plan instanceof Plan.Project
                || plan instanceof Plan.Filter
                || (plan instanceof Plan.Join join && !join.kind().showsRight());
        return needsFirstInput && isEmpty(plan.inputs().get(0)) ? nothing(plan) : plan;
    }

    private static Plan nothing(Plan plan) {
        return new Plan.Constant(plan.types(), List.of());
    }

    private static boolean isEmpty(Plan plan) {
        return plan instanceof Plan.Constant constant && constant.rows().isEmpty();
    }

    private static boolean contradict(List<Expression> all) {
        List<Expression> conditions = Plans.map(all, Expressions::asFilter);
        List<Comparison> bounds = conditions.stream()
                .flatMap(condition -> Comparison.of(condition).stream())
                .filter(bound -> bound.leftColumn() >= 0 && bound.right() instanceof Expression.Literal)
                .toList();
        return conditions.stream()
                        .anyMatch(condition -> neverHolds(condition) || listsOnlyFailures(condition, conditions))
                || bounds.stream().anyMatch(lower -> bounds.stream().anyMatch(upper -> leaveNoRoom(lower, upper)));
    }

    private static boolean leaveNoRoom(Comparison lower, Comparison upper) {
        boolean inclusive = lower.symbol().endsWith("=") && upper.symbol().endsWith("=");
        return lower.leftColumn() == upper.leftColumn()
                && Comparison.sameFamily(lower.right().type(), upper.right().type())
                && Set.of("=", ">", ">=").contains(lower.symbol())
                && Set.of("=", "<", "<=").contains(upper.symbol())
                && neverHolds(Conditions.operator(lower.right(), inclusive ? "<=" : "<", upper.right()));
    }

    /** Whether a condition lists the values that a column may have, and each of them fails some condition. */
    private static boolean listsOnlyFailures(Expression condition, List<Expression> conditions) {
        if (condition instanceof Expression.In list) {
            return allFail(list.operand(), list.candidates(), conditions);
        }
        if (condition instanceof Expression.IsNull test) {
            return allFail(
                    test.operand(), List.of(Conditions.nullOf(test.operand().type())), conditions);
        }
        return Comparison.equality(condition)
                .filter(equality -> allFail(equality.left(), List.of(equality.right()), conditions))
                .isPresent();
    }

    private static boolean allFail(Expression operand, List<Expression> values, List<Expression> conditions) {
        if (!(Expressions.withoutRelabeling(operand) instanceof Expression.ColumnRef column)
                || !Conditions.hasOneSpelling(column.type())
                || !values.stream().allMatch(Expression.Literal.class::isInstance)) {
            return false;
        }
        return values.stream()
                .map(value -> Typing.cast(Operand.of(value), column.type()))
                .allMatch(value -> conditions.stream()
                        .anyMatch(other ->
                                neverHolds(Expressions.rewrite(other, part -> part.equals(column) ? value : part))));
    }

    private static boolean neverHolds(Expression condition) {
        return Constants.isConstant(condition)
                && Constants.fold(condition) instanceof Expression.Literal value
                && !value.equals(Expression.TRUE);
    }
}
