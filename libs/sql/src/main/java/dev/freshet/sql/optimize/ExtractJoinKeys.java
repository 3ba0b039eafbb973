package dev.freshet.sql.optimize;

import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.plan.Plan;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Turns the equalities between a join's two sides into its keys. A key that is an expression becomes a column. */
final class ExtractJoinKeys {
    private ExtractJoinKeys() {}

    static Plan rewrite(Plan root) {
        return Plans.rewrite(
                root,
                plan -> plan instanceof Plan.Filter filter
                                && filter.input() instanceof Plan.Join join
                                && join.leftKeys().isEmpty()
                        ? extract(join, Expressions.conjuncts(filter.condition()))
                        : plan);
    }

    private static Plan extract(Plan.Join join, List<Expression> conditions) {
        List<Expression> left = new ArrayList<>(Plans.columns(join.left()));
        List<Expression> right = new ArrayList<>(Plans.columns(join.right()));
        int leftWidth = left.size();
        int rightWidth = right.size();
        List<Integer> leftKeys = new ArrayList<>();
        List<Integer> rightKeys = new ArrayList<>();
        List<Expression> rest = new ArrayList<>();
        for (Expression condition : conditions) {
            Comparison key = Comparison.equality(condition)
                    .map(equality -> spans(equality, leftWidth) ? equality : equality.mirrored())
                    .filter(equality -> spans(equality, leftWidth))
                    .map(ExtractJoinKeys::withoutNeedlessCasts)
                    .orElse(null);
            if (key == null) {
                rest.add(condition);
            } else {
                leftKeys.add(keyColumn(left, key.left(), leftKeys));
                rightKeys.add(keyColumn(right, Plans.shift(key.right(), -leftWidth), rightKeys));
            }
        }
        Plan keyed = new Plan.Join(
                Plans.project(join.left(), left), Plans.project(join.right(), right), leftKeys, rightKeys);
        List<Integer> original = new ArrayList<>(Plans.range(0, leftWidth));
        original.addAll(Plans.range(left.size(), left.size() + rightWidth));
        return Plans.filter(Plans.select(keyed, original), rest);
    }

    /** Whether the left side reads only the join's left input, and the right side only its right one. */
    private static boolean spans(Comparison equality, int leftWidth) {
        BitSet left = Expressions.columns(equality.left());
        return !left.isEmpty()
                && left.length() <= leftWidth
                && Expressions.columns(equality.right()).nextSetBit(0) >= leftWidth;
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
