package dev.freshet.sql.optimize;

import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.plan.JoinKind;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.algebra.Comparison;
import dev.freshet.sql.algebra.Conditions;
import dev.freshet.sql.algebra.Hazards;
import dev.freshet.sql.algebra.Plans;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Turns the equalities between a join's two sides into its keys, and the other tests of a pair into its condition. A key
 * that is an expression becomes a column.
 */
final class ExtractJoinKeys {
    private ExtractJoinKeys() {}

    static Plan rewrite(Plan plan) {
        if (plan instanceof Plan.Filter filter
                && filter.input() instanceof Plan.Join join
                && join.kind() == JoinKind.INNER) {
            return extract(
                    join,
                    Plans.concat(Expressions.conjuncts(join.condition()), Expressions.conjuncts(filter.condition())));
        }
        return plan instanceof Plan.Join join
                ? extract(join, Expressions.conjuncts(join.condition()))
                : Plans.mapInputs(plan, ExtractJoinKeys::rewrite);
    }

    /** Spells every join's keys as conditions, which is how the rewrites before this one take them. */
    static Plan undo(Plan root) {
        return Plans.rewrite(root, plan -> {
            if (!(plan instanceof Plan.Join join) || join.leftKeys().isEmpty()) {
                return plan;
            }
            List<Expression> conditions = new ArrayList<>();
            for (int key = 0; key < join.leftKeys().size(); key++) {
                Expression left = Plans.column(join.left(), join.leftKeys().get(key));
                Expression right =
                        Plans.shift(Plans.column(join.right(), join.rightKeys().get(key)), Plans.width(join.left()));
                conditions.add(
                        join.nullSafeKeys().contains(key)
                                ? Conditions.same(left, right)
                                : Conditions.operator(left, "=", right));
            }
            return Plans.join(
                    join.left(),
                    join.right(),
                    join.kind(),
                    Plans.concat(conditions, Expressions.conjuncts(join.condition())));
        });
    }

    private static Plan extract(Plan.Join join, List<Expression> conditions) {
        List<Expression> left = new ArrayList<>(Plans.columns(join.left()));
        List<Expression> right = new ArrayList<>(Plans.columns(join.right()));
        int leftWidth = left.size();
        int rightWidth = right.size();
        // A key is computed for rows that match nothing, so one that can fail is used only for want of another.
        boolean hasSafeKey = conditions.stream()
                .anyMatch(condition ->
                        key(condition, leftWidth).isPresent() && !Hazards.mayFailOnOrdinaryValues(condition));
        List<Integer> leftKeys = new ArrayList<>();
        List<Integer> rightKeys = new ArrayList<>();
        Set<Integer> nullSafe = new HashSet<>();
        List<Expression> rest = new ArrayList<>();
        for (Expression condition : conditions) {
            Comparison key = key(condition, leftWidth).orElse(null);
            if (key == null || (hasSafeKey && Hazards.mayFailOnOrdinaryValues(condition))) {
                rest.add(condition);
                continue;
            }
            if (key.isNullSafe()) {
                nullSafe.add(leftKeys.size());
            }
            leftKeys.add(keyColumn(left, key.left(), leftKeys));
            rightKeys.add(keyColumn(right, Plans.shift(key.right(), -leftWidth), rightKeys));
        }
        Expression condition = Expressions.remapColumns(
                Expressions.allOf(rest), column -> column < leftWidth ? column : column - leftWidth + left.size());
        Plan keyed = new Plan.Join(
                Plans.project(rewrite(join.left()), left),
                Plans.project(rewrite(join.right()), right),
                join.kind(),
                leftKeys,
                rightKeys,
                nullSafe,
                condition);
        return Plans.select(
                keyed,
                Plans.concat(
                        Plans.range(0, leftWidth),
                        Plans.range(left.size(), left.size() + (join.kind().showsRight() ? rightWidth : 0))));
    }

    private static Optional<Comparison> key(Expression condition, int leftWidth) {
        return Comparison.match(condition)
                .flatMap(match -> match.across(leftWidth))
                .map(ExtractJoinKeys::withoutNeedlessCasts);
    }

    /** A plain column can be matched through its relation's key or an index, and a cast of it cannot. */
    private static Comparison withoutNeedlessCasts(Comparison key) {
        Expression left = Expressions.withoutRelabeling(key.left());
        Expression right = Expressions.withoutRelabeling(key.right());
        return Comparison.sameFamily(left.type(), right.type()) ? new Comparison(key.symbol(), left, right) : key;
    }

    /** The column that holds a value. It gets a new one if it has none, or that one is already a key. */
    private static int keyColumn(List<Expression> columns, Expression value, List<Integer> keys) {
        int column = columns.indexOf(value);
        if (column >= 0 && !keys.contains(column)) {
            return column;
        }
        columns.add(value);
        return columns.size() - 1;
    }
}
