package dev.freshet.sql.decorrelate;

import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.algebra.Comparison;
import dev.freshet.sql.algebra.Plans;
import java.util.HashSet;
import java.util.Set;

/** Proves that a plan has few rows, whatever its arguments. */
final class RowCounts {
    private RowCounts() {}

    static boolean isOne(Plan plan) {
        if (plan instanceof Plan.Project || plan instanceof Plan.Sort) {
            return isOne(plan.inputs().get(0));
        }
        return Equivalents.isTotal(plan)
                || (plan instanceof Plan.Constant constant && constant.rows().size() == 1);
    }

    static boolean isAtMostOne(Plan plan, Facts facts) {
        return isAtMostOne(plan, Set.of(), facts);
    }

    /** Of the rows that have given values in the {@code fixed} columns. */
    private static boolean isAtMostOne(Plan plan, Set<Integer> fixed, Facts facts) {
        if (plan instanceof Plan.Get get) {
            return facts.uniqueKey(get).filter(fixed::containsAll).isPresent();
        } else if (plan instanceof Plan.Join join) {
            return !join.kind().showsRight() && isAtMostOne(join.left(), fixed, facts);
        } else if (plan instanceof Plan.Limit limit) {
            return isAtMostOne(Equivalents.of(limit), fixed, facts);
        }
        if (!(plan instanceof Plan.Unary unary) || plan instanceof Plan.Expand || plan instanceof Plan.Repeat) {
            return isOne(plan);
        }
        Set<Integer> below = new HashSet<>();
        fixed.forEach(column -> below.add(Plans.sourceColumn(unary, column)));
        // A computed column fixes none of the input's.
        below.remove(-1);
        if (plan instanceof Plan.Filter filter) {
            Expressions.conjuncts(filter.condition())
                    .forEach(condition -> Comparison.equality(condition)
                            .filter(Comparison::boundsColumn)
                            .ifPresent(equality -> below.add(equality.leftColumn())));
        }
        boolean onePerGroup =
                plan instanceof Plan.Reduce || (plan instanceof Plan.TopK top && top.count() <= 1 && !top.withTies());
        return (onePerGroup
                        && Plans.groupColumns(plan).orElseThrow().stream()
                                .allMatch(column -> below.contains(column) || isConstant(unary.input(), column)))
                || isAtMostOne(unary.input(), below, facts);
    }

    private static boolean isConstant(Plan plan, int column) {
        return plan instanceof Plan.Project project && project.expressions().get(column) instanceof Expression.Literal;
    }
}
