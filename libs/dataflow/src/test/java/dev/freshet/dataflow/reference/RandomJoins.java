package dev.freshet.dataflow.reference;

import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.dataflow.expression.Typing;
import dev.freshet.dataflow.plan.JoinKind;
import dev.freshet.dataflow.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Varies what {@link RandomPlans#join} leaves plain. */
public final class RandomJoins {
    private final RandomPlans plans;
    private final RandomValues values;
    private final Random random;
    private final List<Table> tables;

    RandomJoins(RandomPlans plans, RandomValues values, List<Table> tables) {
        this.plans = plans;
        this.values = values;
        this.random = values.random();
        this.tables = tables;
    }

    public Plan any(Plan left, Plan right) {
        return of(values.any(List.of(JoinKind.values())), left, right);
    }

    /** With any keys, null-safe or not, and with or without a condition. */
    public Plan of(JoinKind kind, Plan left, Plan right) {
        Plan.Join keyed = (Plan.Join) plans.join(left, right);
        return vary(keyed, kind, random.nextBoolean() ? 0 : 1 + random.nextInt(2));
    }

    /** With a condition and no keys. */
    public Plan unequal(Plan left, Plan right) {
        return vary(
                new Plan.Join(left, right, List.of(), List.of()),
                values.any(List.of(JoinKind.values())),
                1 + random.nextInt(3));
    }

    /** Inner joins of so many relations, mostly on columns by which they are arranged. */
    public Plan tree(int relations) {
        return branch(relations).plan();
    }

    /** A plan, and those of its columns that lead an arrangement. */
    private record Branch(Plan plan, List<Integer> arranged) {}

    private Branch branch(int relations) {
        if (relations == 1) {
            Plan.Get get = plans.get();
            return staged(
                    get,
                    tables.get((int) get.relation()).contents().keys().stream()
                            .flatMap(key -> key.stream().limit(1))
                            .toList());
        }
        int onLeft = 1 + random.nextInt(relations - 1);
        Branch left = branch(onLeft);
        Branch right = branch(relations - onLeft);
        List<List<Integer>> candidates = new ArrayList<>();
        for (int column : left.arranged()) {
            right.arranged().stream()
                    .filter(other -> right.plan()
                            .types()
                            .get(other)
                            .equals(left.plan().types().get(column)))
                    .forEach(other -> candidates.add(List.of(column, other)));
        }
        List<List<Integer>> keys = candidates.isEmpty()
                ? List.of()
                : Stream.generate(() -> values.any(candidates))
                        .limit(relations > 2 ? 1 + random.nextInt(2) : 1)
                        .toList();
        Plan.Join keyed = new Plan.Join(
                left.plan(),
                right.plan(),
                keys.stream().map(key -> key.get(0)).toList(),
                keys.stream().map(key -> key.get(1)).toList());
        int width = left.plan().types().size();
        return staged(
                vary(keyed, JoinKind.INNER, random.nextInt(3) / 2),
                Stream.concat(
                                left.arranged().stream(),
                                right.arranged().stream().map(column -> column + width))
                        .toList());
    }

    /** Perhaps filtered, and perhaps with its columns reversed and one more, which some rows may fail. */
    private Branch staged(Plan input, List<Integer> arranged) {
        Plan plan = random.nextInt(3) == 0 ? plans.filter(input) : input;
        if (random.nextBoolean()) {
            return new Branch(plan, arranged);
        }
        List<Type> types = plan.types();
        List<Expression> columns = new ArrayList<>();
        for (int column = types.size() - 1; column >= 0; column--) {
            columns.add(new Expression.ColumnRef(column, types.get(column)));
        }
        columns.add(plans.scalar(plan, random.nextInt(types.size())));
        return new Branch(
                new Plan.Project(plan, columns),
                arranged.stream().map(column -> types.size() - 1 - column).toList());
    }

    private Plan vary(Plan.Join inner, JoinKind kind, int conjuncts) {
        Set<Integer> nullSafe = IntStream.range(0, inner.leftKeys().size())
                .filter(position -> random.nextInt(3) == 0)
                .boxed()
                .collect(Collectors.toSet());
        List<Expression> condition = Stream.generate(() -> comparison(inner))
                .limit(inner.types().isEmpty() ? 0 : conjuncts)
                .toList();
        return new Plan.Join(
                inner.left(),
                inner.right(),
                kind,
                inner.leftKeys(),
                inner.rightKeys(),
                nullSafe,
                Expressions.allOf(condition));
    }

    /** Mostly of a column of each side. */
    private Expression comparison(Plan.Join inner) {
        List<Type> types = inner.types();
        int width = inner.left().types().size();
        int column = random.nextInt(types.size());
        List<Integer> others = IntStream.range(0, types.size())
                .filter(other ->
                        (other < width) != (column < width) && types.get(other).equals(types.get(column)))
                .boxed()
                .toList();
        Expression value = plans.scalar(inner, column);
        Expression other = others.isEmpty() || random.nextInt(4) == 0
                ? values.literal(value.type())
                : plans.scalar(inner, values.any(others));
        return Typing.operator(values.any(List.of("<", "<=", ">", ">=", "<>")), Operand.of(value), Operand.of(other));
    }
}
