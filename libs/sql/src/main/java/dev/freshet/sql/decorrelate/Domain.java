package dev.freshet.sql.decorrelate;

import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.dataflow.expression.Typing;
import dev.freshet.dataflow.function.Types;
import dev.freshet.dataflow.plan.JoinKind;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.algebra.Conditions;
import dev.freshet.sql.algebra.Plans;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntSupplier;

/**
 * The general dependent join. The domain is the distinct arguments; each operator that depends on them is rewritten to
 * work for all at once, with the domain's columns before its own, and the result is joined back to the rows that asked.
 */
final class Domain {
    private final List<Expression> keys = new ArrayList<>();

    /** Each argument that is used, over the domain's columns. */
    private final Map<Integer, Expression> captured = new HashMap<>();

    /** The shared parts and recursions whose rows now have the domain's columns. */
    private final Set<Integer> dependentIds = new HashSet<>();

    private final Plan.Ref domain;

    private Domain(Plan right, List<Expression> arguments, int id) {
        Captures.of(right).keySet().forEach(index -> captured.put(index, addKey(arguments.get(index))));
        domain = new Plan.Ref(id, keys.stream().map(Expression::type).toList());
    }

    static Plan join(Plan left, Plan right, List<Expression> arguments, JoinKind kind, IntSupplier ids) {
        return new Domain(right, arguments, ids.getAsInt()).joinBack(left, right, kind, ids.getAsInt());
    }

    /** Arguments that are equal but spelled differently may get different answers, so their text tells them apart. */
    private Expression addKey(Expression argument) {
        Type type = argument.type();
        if (Conditions.hasOneSpelling(type)) {
            return key(argument);
        }
        // Unlike a cast, concat keeps a char's trailing spaces.
        Expression text = key(
                type.kind() == Kind.CHAR
                        ? Typing.call("concat", List.of(Operand.of(argument)))
                        : Typing.cast(Operand.of(argument), Type.TEXT));
        return Types.isOrdered(type) ? key(argument) : Typing.cast(Operand.of(text), type);
    }

    private Expression key(Expression value) {
        if (!keys.contains(value)) {
            keys.add(value);
        }
        return new Expression.ColumnRef(keys.indexOf(value), value.type());
    }

    private Plan joinBack(Plan left, Plan right, JoinKind kind, int leftId) {
        int width = Plans.width(left);
        Plan asking = Plans.extend(left, keys);
        Plan rows = new Plan.Ref(leftId, asking.types());
        int answers = width + keys.size();
        Plan joined = Plans.join(rows, push(right), kind, sameKeys(width, answers));
        Plan values = new Plan.Reduce(rows, Plans.range(width, answers), List.of());
        Plan shown = Plans.without(joined, width, kind.showsRight() ? answers + keys.size() : answers);
        return new Plan.Let(leftId, asking, new Plan.Let(domain.id(), values, shown));
    }

    private Plan push(Plan plan) {
        if (!depends(plan)) {
            return plan.equals(Plans.ONE_ROW) ? domain : Plans.join(domain, plan, JoinKind.INNER, List.of());
        } else if (plan instanceof Plan.Ref reference) {
            return new Plan.Ref(reference.id(), Plans.concat(domain.types(), reference.types()));
        } else if (plan instanceof Plan.Constant constant) {
            return push(Equivalents.of(constant));
        } else if (plan instanceof Plan.Limit limit) {
            return push(Equivalents.of(limit));
        } else if (plan instanceof Plan.Reduce reduce && Equivalents.isTotal(reduce)) {
            return push(Equivalents.of(reduce));
        } else if (plan instanceof Plan.Sort sort) {
            return push(sort.input());
        } else if (plan instanceof Plan.Unary unary) {
            return Plans.mapExpressions(
                    Captures.perKey(unary, push(unary.input()), keys.size()), value -> resolve(value, 0));
        } else if (plan instanceof Plan.Join join) {
            return pushIntoJoin(join);
        } else if (plan instanceof Plan.Let let && !depends(let.value())) {
            return new Plan.Let(let.id(), let.value(), push(let.body()));
        } else if (plan instanceof Plan.Let let) {
            return pushIntoBinding(let, let.id());
        } else if (plan instanceof Plan.Recursive recursive) {
            return pushIntoBinding(recursive, recursive.id());
        }
        return Plans.mapInputs(plan, this::push);
    }

    private Plan pushIntoBinding(Plan plan, int id) {
        dependentIds.add(id);
        Plan pushed = Plans.mapInputs(plan, this::push);
        dependentIds.remove(id);
        return pushed;
    }

    private Plan pushIntoJoin(Plan.Join join) {
        JoinKind kind = join.kind();
        if (kind == JoinKind.INNER && !depends(join.left()) && depends(join.right())) {
            return push(Plans.swapped(join, kind));
        }
        int count = keys.size();
        Plan left = push(join.left());
        if (kind != JoinKind.FULL && !depends(join.right())) {
            return new Plan.Join(left, join.right(), kind, resolve(join.condition(), count));
        }
        int own = Plans.width(join.left());
        int rightKeys = count + own;
        Expression condition = resolve(
                Expressions.remapColumns(join.condition(), column -> column < own ? column : column + count), count);
        Plan joined = Plans.join(
                left, push(join.right()), kind, Plans.concat(sameKeys(0, rightKeys), Expressions.conjuncts(condition)));
        if (kind == JoinKind.FULL) {
            List<Expression> columns = new ArrayList<>(Plans.columns(joined));
            for (int key = 0; key < count; key++) {
                columns.set(
                        key,
                        new Expression.Coalesce(
                                List.of(columns.get(key), columns.get(rightKeys + key)),
                                keys.get(key).type()));
            }
            joined = new Plan.Project(joined, columns);
        }
        return kind.showsRight() ? Plans.without(joined, rightKeys, rightKeys + count) : joined;
    }

    /** That the domain's columns at one place in a row are those at another. */
    private List<Expression> sameKeys(int one, int other) {
        return Plans.map(Plans.columns(domain), key -> Conditions.same(Plans.shift(key, one), Plans.shift(key, other)));
    }

    private Expression resolve(Expression expression, int offset) {
        return Captures.resolve(expression, offset, index -> Objects.requireNonNull(captured.get(index)));
    }

    private boolean depends(Plan plan) {
        return Captures.in(plan)
                || Plans.anyMatch(
                        plan, part -> part instanceof Plan.Ref reference && dependentIds.contains(reference.id()));
    }
}
