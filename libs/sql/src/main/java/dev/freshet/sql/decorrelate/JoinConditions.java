package dev.freshet.sql.decorrelate;

import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.plan.JoinKind;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.algebra.Conditions;
import dev.freshet.sql.algebra.Plans;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Moves the subqueries out of a join's condition, into operators of one input. */
final class JoinConditions {
    private JoinConditions() {}

    /** @param mayFail which subqueries must be computed only for the pairs that call them */
    static Plan withoutSubqueries(Plan.Join join, Predicate<Expression.Subquery> mayFail, IntSupplier ids) {
        if (join.kind() == JoinKind.INNER) {
            return new Plan.Filter(Plans.join(join.left(), join.right(), JoinKind.INNER, List.of()), join.condition());
        }
        int width = Plans.width(join.left());
        Set<Expression> left = new LinkedHashSet<>();
        Set<Expression> right = new LinkedHashSet<>();
        Expressions.walk(join.condition(), part -> {
            if (part instanceof Expression.Subquery subquery && !mayFail.test(subquery)) {
                if (Conditions.readsOnly(part, 0, width)) {
                    left.add(part);
                } else if (Conditions.readsOnly(part, width, Integer.MAX_VALUE)) {
                    right.add(part);
                }
            }
        });
        if (!left.isEmpty() || !right.isEmpty()) {
            return computedBySides(join, List.copyOf(left), List.copyOf(right));
        }
        return join.kind() == JoinKind.FULL ? inHalves(join, ids) : lateral(join);
    }

    private static Plan computedBySides(Plan.Join join, List<Expression> left, List<Expression> right) {
        int width = Plans.width(join.left());
        int rightWidth = Plans.width(join.right());
        List<Expression> columns = Plans.concat(
                Plans.concat(Plans.columns(join.left()), left),
                Plans.concat(Plans.map(Plans.columns(join.right()), column -> Plans.shift(column, width)), right));
        Plan joined = new Plan.Join(
                Plans.extend(join.left(), left),
                Plans.extend(join.right(), Plans.map(right, value -> Plans.shift(value, -width))),
                join.kind(),
                overColumns(join.condition(), columns));
        int first = width + left.size();
        return Plans.select(
                joined,
                Plans.concat(
                        Plans.range(0, width),
                        Plans.range(first, join.kind().showsRight() ? first + rightWidth : first)));
    }

    private static Expression overColumns(Expression expression, List<Expression> columns) {
        int column = columns.indexOf(expression);
        return column >= 0
                ? new Expression.ColumnRef(column, expression.type())
                : Expressions.mapChildren(expression, child -> overColumns(child, columns));
    }

    /** The right side, filtered for each left row. The arguments of the query around keep their numbers. */
    private static Plan lateral(Plan.Join join) {
        NavigableMap<Integer, Expression> outer = Captures.of(join);
        int first = outer.isEmpty() ? 0 : outer.lastKey() + 1;
        List<Expression> arguments = Plans.concat(
                IntStream.range(0, first)
                        .mapToObj(index -> outer.getOrDefault(index, Expression.TRUE))
                        .toList(),
                Plans.columns(join.left()));
        int width = Plans.width(join.left());
        Plan matches = new Plan.Filter(join.right(), Expressions.rewrite(join.condition(), part -> {
            if (part instanceof Expression.ColumnRef column) {
                return column.index() < width
                        ? new Expression.Captured(first + column.index(), column.type())
                        : Plans.shift(column, -width);
            }
            return part;
        }));
        if (join.kind() == JoinKind.LEFT) {
            return new Plan.Apply(join.left(), matches, arguments, true);
        }
        Expression exists = new Expression.Subquery(Expression.Subquery.Use.EXISTS, matches, arguments);
        return new Plan.Filter(join.left(), join.kind() == JoinKind.SEMI ? exists : new Expression.Not(exists));
    }

    /** A full join is a left join, and the right rows that match nothing. */
    private static Plan inHalves(Plan.Join join, IntSupplier ids) {
        Plan.Ref left = new Plan.Ref(ids.getAsInt(), join.left().types());
        Plan.Ref right = new Plan.Ref(ids.getAsInt(), join.right().types());
        Plan unmatched = new Plan.Join(
                right, left, JoinKind.ANTI, Plans.swapSides(join.condition(), Plans.width(left), Plans.width(right)));
        Plan padded = new Plan.Project(
                unmatched,
                Plans.concat(left.types().stream().map(Conditions::nullOf).toList(), Plans.columns(right)));
        Plan both = new Plan.Union(List.of(new Plan.Join(left, right, JoinKind.LEFT, join.condition()), padded));
        return new Plan.Let(left.id(), join.left(), new Plan.Let(right.id(), join.right(), both));
    }
}
