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
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** From {@code a.k = b.k AND a.k = 7}, concludes {@code b.k = 7}, so that both sides of a join shrink, or seek. */
final class CarryConstants {
    /** A conclusion that is pushed into a nested query may allow another there. */
    private static final int MAX_ROUNDS = 4;

    private CarryConstants() {}

    static Plan rewrite(Plan root) {
        Plan plan = root;
        for (int round = 0; round < MAX_ROUNDS; round++) {
            Plan concluded = carry(plan, new HashMap<>());
            if (concluded.equals(plan)) {
                break;
            }
            plan = PushPredicates.rewrite(concluded);
        }
        return plan;
    }

    /** Also fills {@code fixed} with the value of each column of the result that is known to have only one. */
    private static Plan carry(Plan plan, Map<Integer, Expression> fixed) {
        if (plan instanceof Plan.Join join) {
            return carryThroughJoin(join, fixed);
        } else if (plan instanceof Plan.Filter filter) {
            Plan input = carry(filter.input(), fixed);
            return Plans.filter(input, conclude(Expressions.conjuncts(filter.condition()), input, fixed));
        } else if (plan instanceof Plan.Let let) {
            return new Plan.Let(let.id(), carry(let.value(), new HashMap<>()), carry(let.body(), fixed));
        }
        if (!(plan instanceof Plan.Unary unary)) {
            return Plans.mapInputs(plan, input -> carry(input, new HashMap<>()));
        }
        Map<Integer, Expression> inputFixed = new HashMap<>();
        Plan input = carry(unary.input(), inputFixed);
        for (int column = inputFixed.isEmpty() ? -1 : Plans.width(plan) - 1; column >= 0; column--) {
            Expression value = inputFixed.get(Plans.sourceColumn(unary, column));
            if (value != null) {
                fixed.put(column, value);
            }
        }
        return unary.withInput(input);
    }

    private static Plan carryThroughJoin(Plan.Join join, Map<Integer, Expression> fixed) {
        Map<Integer, Expression> rightFixed = new HashMap<>();
        Plan left = carry(join.left(), join.kind() == JoinKind.FULL ? new HashMap<>() : fixed);
        Plan right = carry(join.right(), rightFixed);
        int width = Plans.width(left);
        Map<Integer, Expression> inPairs = join.kind() == JoinKind.INNER ? fixed : new HashMap<>(fixed);
        rightFixed.forEach((column, value) -> inPairs.put(column + width, value));
        if (join.kind() == JoinKind.INNER || join.kind() == JoinKind.FULL) {
            return join.withInputs(List.of(left, right));
        }
        List<Expression> written = Expressions.conjuncts(join.condition());
        List<Expression> on = conclude(written, Plans.join(left, right, JoinKind.INNER, List.of()), inPairs).stream()
                .filter(condition -> join.kind() == JoinKind.SEMI
                        || written.contains(condition)
                        || !Conditions.readsOnly(condition, 0, width))
                .toList();
        return Plans.join(left, right, join.kind(), on);
    }

    /** The conditions, and what follows from them. An equality also fixes the columns that its own are joined to. */
    private static List<Expression> conclude(List<Expression> conditions, Plan input, Map<Integer, Expression> fixed) {
        List<Comparison> links = new ArrayList<>();
        for (Expression condition : conditions) {
            Comparison.equality(condition).ifPresent(equality -> {
                if (equality.boundsColumn() && !Hazards.mayFail(equality.right())) {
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
                    all.add(Conditions.operator(columns.get(link.rightColumn()), "=", value));
                }
            }
        } while (fixed.size() > known);
        return all;
    }

    /** Finds the equalities of two columns among a tree's filters and joins, and lists each both ways round. */
    private static void collectLinks(Plan plan, int offset, List<Comparison> links) {
        if (plan instanceof Plan.Join join && join.kind() != JoinKind.FULL) {
            collectLinks(join.left(), offset, links);
            if (join.kind() == JoinKind.INNER) {
                collectLinks(join.right(), offset + Plans.width(join.left()), links);
            }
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
