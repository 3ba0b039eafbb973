package dev.freshet.sql.bind;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expression.ColumnRef;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.dataflow.expression.Typing;
import dev.freshet.dataflow.function.Types;
import dev.freshet.dataflow.plan.JoinKind;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.syntax.FromItem;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Binds one join. An inner one becomes a cross join under a filter, in which the optimizer finds the keys. */
final class JoinBinder {
    private final FromItem.Joined item;
    private final Rows left;
    private final Rows right;
    private final int leftWidth;
    private final List<Expression> conditions = new ArrayList<>();
    private final Scope scope;

    JoinBinder(FromItem.Joined item, Rows left, Rows right, Environment environment) {
        this.item = item;
        this.left = left;
        this.right = right;
        this.leftWidth = left.plan().types().size();
        Scope rightScope = right.scope().shifted(leftWidth);
        this.scope = names(
                item.kept().padsLeft() ? left.scope().padded() : left.scope(),
                item.kept().padsRight() ? rightScope.padded() : rightScope);
        if (item.on() != null) {
            Clause clause = item.kept() == FromItem.Side.BOTH
                    ? Clause.perRow("FULL JOIN conditions")
                    : Clause.perRow("JOIN conditions").withClock();
            conditions.add(new TermBinder(environment, scope, clause).condition(item.on(), "JOIN/ON"));
        }
    }

    Rows join() {
        Expression condition = Expressions.allOf(conditions);
        return switch (item.kept()) {
            case NEITHER -> filtered(new Plan.Join(left.plan(), right.plan(), List.of(), List.of()));
            case LEFT -> rows(new Plan.Join(left.plan(), right.plan(), JoinKind.LEFT, condition));
            case BOTH -> rows(new Plan.Join(left.plan(), right.plan(), JoinKind.FULL, condition));
            case RIGHT -> rows(mirrored(condition));
        };
    }

    /** A join whose right side may have captured values of the left. */
    Rows lateral(Closure closure) {
        List<Expression> arguments = closure.arguments();
        if (arguments.isEmpty()) {
            return join();
        }
        if (item.kept() == FromItem.Side.LEFT) {
            // The condition decides whether a left row has partners, so it moves to the right side.
            Expression condition = Expressions.rewrite(Expressions.allOf(conditions), part -> {
                if (part instanceof ColumnRef column && column.index() >= leftWidth) {
                    return new ColumnRef(column.index() - leftWidth, column.type());
                }
                return part instanceof ColumnRef || part instanceof Expression.Captured ? closure.capture(part) : part;
            });
            Plan partners = condition.equals(Expression.TRUE) ? right.plan() : new Plan.Filter(right.plan(), condition);
            return rows(new Plan.Apply(left.plan(), partners, closure.arguments(), true));
        }
        if (right.plan() instanceof Plan.Expand functions && functions.input().equals(Rows.ONE.plan())) {
            // Functions read the left row directly, with no join.
            UnaryOperator<Expression> direct = value -> Expressions.rewrite(
                    value,
                    part -> part instanceof Expression.Captured captured ? arguments.get(captured.index()) : part);
            return filtered(new Plan.Expand(
                    left.plan(),
                    functions.calls().stream()
                            .map(call -> call.mapArguments(direct))
                            .toList(),
                    functions.ordinality()));
        }
        return filtered(new Plan.Apply(left.plan(), right.plan(), arguments, false));
    }

    /** A right join is a left join of the sides in the other order. */
    private Plan mirrored(Expression condition) {
        List<Type> types = Stream.concat(left.plan().types().stream(), right.plan().types().stream())
                .toList();
        UnaryOperator<Expression> swap =
                value -> Expressions.remapColumns(value, column -> Math.floorMod(column - leftWidth, types.size()));
        Plan join = new Plan.Join(right.plan(), left.plan(), JoinKind.LEFT, swap.apply(condition));
        return new Plan.Project(
                join, Projection.columns(types).stream().map(swap).toList());
    }

    private Rows filtered(Plan pairs) {
        return rows(conditions.isEmpty() ? pairs : new Plan.Filter(pairs, Expressions.allOf(conditions)));
    }

    private Rows rows(Plan plan) {
        Stream<Sorted> rightOrder = right.order().stream()
                .map(key -> key.map(value -> Expressions.remapColumns(value, column -> column + leftWidth)));
        return new Rows(
                plan,
                scope,
                Stream.concat(left.order().stream(), rightOrder).toList(),
                left.ordered() && right.ordered());
    }

    /** The columns that USING or NATURAL equate show once, and first. */
    private Scope names(Scope leftScope, Scope rightScope) {
        int position = item.position();
        List<String> shared = sharedNames();
        List<Scope.Entry> merged = new ArrayList<>();
        for (String name : shared) {
            Expression one = sharedColumn(leftScope, name, "left", position);
            Expression other = sharedColumn(rightScope, name, "right", position);
            merged.add(new Scope.Entry(name, Problems.locating(position, () -> merge(one, other))));
            conditions.add(Problems.locating(position, () -> Formulas.operator("=", one, other)));
        }
        List<Scope.Entry> columns = new ArrayList<>(merged);
        Stream.concat(leftScope.columns().stream(), rightScope.columns().stream())
                .filter(column -> !shared.contains(column.name()))
                .forEach(columns::add);
        Scope joined = leftScope.join(rightScope, columns, position);
        String alias = item.using() == null ? null : item.using().alias();
        return alias == null
                ? joined
                : joined.join(Scope.of(new Scope.Range(alias, merged, Scope.Shape.ROW)), columns, position);
    }

    private List<String> sharedNames() {
        if (item.natural()) {
            return Scope.visible(left.scope().columns()).stream()
                    .map(Scope.Entry::name)
                    .filter(name -> !Scope.visible(right.scope().named(name)).isEmpty())
                    .distinct()
                    .toList();
        }
        List<String> names = item.using() == null ? List.of() : item.using().columns();
        if (Set.copyOf(names).size() < names.size()) {
            throw Problems.invalid(item.position(), "a column name appears more than once in USING");
        }
        return names;
    }

    /** In an inner join either will do. As in PostgreSQL, one that needs no cast is then preferred. */
    private Expression merge(Expression one, Expression other) {
        Type type = Types.common("JOIN/USING", List.of(one.type(), other.type()));
        Expression first = Typing.cast(Operand.of(one), type);
        Expression second = Typing.cast(Operand.of(other), type);
        return switch (item.kept()) {
            case NEITHER -> !one.type().equals(type) && other.type().equals(type) ? other : first;
            case LEFT -> first;
            case RIGHT -> second;
            case BOTH ->
                new Expression.Coalesce(
                        Stream.of(first, second)
                                .flatMap(side -> side instanceof Expression.Coalesce earlier
                                        ? earlier.operands().stream()
                                        : Stream.of(side))
                                .toList(),
                        type);
        };
    }

    private static Expression sharedColumn(Scope scope, String name, String side, int position) {
        List<Scope.Entry> matches = scope.named(name);
        if (matches.isEmpty()) {
            throw Problems.at(
                    position,
                    ErrorCode.UNKNOWN_NAME,
                    "column \"" + name + "\" specified in USING clause does not exist in " + side + " table");
        }
        if (matches.size() > 1) {
            throw Problems.at(
                    position,
                    ErrorCode.AMBIGUOUS_NAME,
                    "common column name \"" + name + "\" appears more than once in " + side + " table");
        }
        return matches.get(0).mention();
    }
}
