package dev.freshet.sql.optimize;

import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.dataflow.expression.Typing;
import dev.freshet.dataflow.plan.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** From {@code a.k = b.k AND a.k = 7}, concludes {@code b.k = 7}, so that both sides of a join shrink, or seek. */
final class CarryConstants {
    private CarryConstants() {}

    static Plan rewrite(Plan root) {
        return carry(root, new HashMap<>());
    }

    /** Also fills {@code fixed} with the value of each column of the result that is known to have only one. */
    private static Plan carry(Plan plan, Map<Integer, Expression> fixed) {
        if (plan instanceof Plan.Join join) {
            Map<Integer, Expression> rightFixed = new HashMap<>();
            Plan left = carry(join.left(), fixed);
            Plan right = carry(join.right(), rightFixed);
            int width = left.types().size();
            rightFixed.forEach((column, value) -> fixed.put(column + width, value));
            return new Plan.Join(left, right, join.leftKeys(), join.rightKeys());
        }
        if (plan instanceof Plan.Filter filter) {
            Plan input = carry(filter.input(), fixed);
            return Plans.filter(input, conclude(Expressions.conjuncts(filter.condition()), input, fixed));
        }
        Map<Integer, Expression> inputFixed = new HashMap<>();
        Plan rewritten = Plans.mapInputs(plan, input -> carry(input, inputFixed));
        List<Integer> sources = copiedColumns(plan);
        for (int column = 0; column < sources.size(); column++) {
            Expression value = inputFixed.get(sources.get(column));
            if (value != null) {
                fixed.put(column, value);
            }
        }
        return rewritten;
    }

    /** For an operator's first columns, the input's column that each one copies, or -1. */
    private static List<Integer> copiedColumns(Plan plan) {
        if (plan instanceof Plan.Project project) {
            return project.expressions().stream()
                    .map(value -> value instanceof Expression.ColumnRef column ? column.index() : -1)
                    .toList();
        }
        return plan instanceof Plan.Reduce reduce ? reduce.groupColumns() : List.of();
    }

    /** The conditions, and what follows from them. An equality also fixes the columns that its own are joined to. */
    private static List<Expression> conclude(List<Expression> conditions, Plan input, Map<Integer, Expression> fixed) {
        List<Comparison> links = new ArrayList<>();
        for (Expression condition : conditions) {
            Comparison.equality(condition).ifPresent(equality -> {
                if (equality.boundsColumn()) {
                    fixed.putIfAbsent(equality.leftColumn(), equality.right());
                }
            });
        }
        collectLinks(Plans.filter(input, conditions), 0, links);
        List<Expression> columns = Plans.columns(input);
        List<Expression> all = new ArrayList<>(conditions);
        int known;
        do {
            known = fixed.size();
            for (Comparison link : links) {
                Expression value = fixed.get(link.leftColumn());
                if (value != null && fixed.putIfAbsent(link.rightColumn(), value) == null) {
                    all.add(Typing.operator("=", Operand.of(columns.get(link.rightColumn())), Operand.of(value)));
                }
            }
        } while (fixed.size() > known);
        return all;
    }

    /** Finds the equalities of two columns among a tree's filters and joins, and lists each both ways round. */
    private static void collectLinks(Plan plan, int offset, List<Comparison> links) {
        if (plan instanceof Plan.Join join) {
            collectLinks(join.left(), offset, links);
            collectLinks(join.right(), offset + join.left().types().size(), links);
        } else if (plan instanceof Plan.Filter filter) {
            collectLinks(filter.input(), offset, links);
            for (Expression condition : Expressions.conjuncts(filter.condition())) {
                Comparison.equality(Plans.shift(condition, offset))
                        .filter(link -> link.leftColumn() >= 0 && link.rightColumn() >= 0)
                        .ifPresent(link -> links.addAll(List.of(link, link.mirrored())));
            }
        }
    }
}
