package dev.freshet.sql.optimize;

import dev.freshet.dataflow.expression.ComparisonSymbols;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.plan.JoinKind;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.algebra.Conditions;
import dev.freshet.sql.algebra.Plans;
import java.util.BitSet;
import java.util.Set;

/** Drops the outer part of a join when the rows that it pads with NULLs cannot pass a condition above. */
final class StrengthenJoins {
    /** Functions that give NULL if any argument is NULL, beside the comparisons. */
    private static final Set<String> STRICT = Set.of(
            "+",
            "-",
            "*",
            "/",
            "%",
            "~~",
            "~~*",
            "!~~",
            "!~~*",
            "~",
            "~*",
            "->",
            "->>",
            "@>",
            "lower",
            "upper",
            "length",
            "abs",
            "round",
            "extract",
            "date_trunc");

    private StrengthenJoins() {}

    static Plan rewrite(Plan plan) {
        return rewrite(plan, new BitSet());
    }

    /** @param required the columns in which a NULL makes a row of no use above */
    private static Plan rewrite(Plan plan, BitSet required) {
        if (plan instanceof Plan.Join join) {
            return rewriteJoin(join, required);
        } else if (plan instanceof Plan.Let let) {
            return new Plan.Let(let.id(), rewrite(let.value()), rewrite(let.body(), required));
        }
        BitSet below = new BitSet();
        if (plan instanceof Plan.Project project) {
            required.stream()
                    .forEach(column -> below.or(nullWith(project.expressions().get(column))));
        } else if (plan instanceof Plan.Filter filter) {
            below.or(union(required, rejected(filter.condition())));
        } else if (plan instanceof Plan.Union || plan instanceof Plan.Sort) {
            below.or(required);
        }
        return Plans.mapInputs(plan, input -> rewrite(input, below));
    }

    private static Plan rewriteJoin(Plan.Join join, BitSet required) {
        int width = Plans.width(join.left());
        boolean needsLeft = !required.get(0, width).isEmpty();
        boolean needsRight = required.length() > width;
        JoinKind kind = join.kind();
        if (kind == JoinKind.FULL && needsRight && !needsLeft) {
            return rewrite(Plans.swapped(join, JoinKind.LEFT), required);
        }
        kind = kind == JoinKind.FULL && needsLeft ? JoinKind.LEFT : kind;
        kind = kind == JoinKind.LEFT && needsRight ? JoinKind.INNER : kind;
        BitSet matched = union(required, rejected(join.condition()));
        BitSet left = (kind == JoinKind.INNER || kind == JoinKind.SEMI ? matched : required).get(0, width);
        BitSet right = kind == JoinKind.FULL ? new BitSet() : matched.get(width, width + Plans.width(join.right()));
        return new Plan.Join(rewrite(join.left(), left), rewrite(join.right(), right), kind, join.condition());
    }

    /** The columns in which a NULL keeps the condition from being true. */
    private static BitSet rejected(Expression condition) {
        if (condition instanceof Expression.And and) {
            return and.operands().stream().map(StrengthenJoins::rejected).reduce(new BitSet(), StrengthenJoins::union);
        } else if (condition instanceof Expression.Or or) {
            BitSet common = rejected(or.operands().get(0));
            or.operands().stream().skip(1).forEach(operand -> common.and(rejected(operand)));
            return common;
        }
        return nullWith(
                condition instanceof Expression.Not not && not.operand() instanceof Expression.IsNull test
                        ? test.operand()
                        : condition);
    }

    /** The columns in which a NULL makes the value NULL. */
    private static BitSet nullWith(Expression value) {
        if (value instanceof Expression.ColumnRef) {
            return Expressions.columns(value);
        } else if (value instanceof Expression.In in && !in.candidates().isEmpty()) {
            return nullWith(in.operand());
        } else if (value instanceof Expression.Case choice
                && choice.branches().size() == 1
                && choice.otherwise().equals(Conditions.nullOf(choice.type()))) {
            return union(
                    rejected(choice.branches().get(0).condition()),
                    nullWith(choice.branches().get(0).result()));
        }
        boolean strict = value instanceof Expression.Cast
                || value instanceof Expression.Not
                || (value instanceof Expression.Call call
                        && (ComparisonSymbols.contains(call.name()) || STRICT.contains(call.name())));
        return strict
                ? Expressions.children(value).stream()
                        .map(StrengthenJoins::nullWith)
                        .reduce(new BitSet(), StrengthenJoins::union)
                : new BitSet();
    }

    static BitSet union(BitSet one, BitSet other) {
        BitSet both = (BitSet) one.clone();
        both.or(other);
        return both;
    }
}
