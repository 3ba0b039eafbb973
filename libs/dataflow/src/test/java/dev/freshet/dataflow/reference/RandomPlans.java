package dev.freshet.dataflow.reference;

import dev.freshet.columns.sort.SortKey;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.dataflow.expression.Typing;
import dev.freshet.dataflow.plan.Aggregate;
import dev.freshet.dataflow.plan.AggregateFunction;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.plan.Seek;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds plans over a {@link Scenario}'s tables. Each method puts one random operator over its inputs. */
public final class RandomPlans {
    private static final List<Type> NUMBERS = List.of(Type.INTEGER, Type.BIGINT, Type.NUMERIC, Type.DOUBLE);

    private final RandomValues values;
    private final Random random;
    private final List<Table> tables;

    RandomPlans(RandomValues values, List<Table> tables) {
        this.values = values;
        this.random = values.random();
        this.tables = tables;
    }

    /** Any plan that a view may have. */
    public Plan any(int depth) {
        if (depth == 0) {
            return random.nextInt(10) == 0 ? constant() : get();
        }
        Plan input = any(depth - 1);
        return switch (random.nextInt(3)) {
            case 0 -> chain(input);
            case 1 -> joins().any(input, chain(any(random.nextInt(depth))));
            default -> reduce(input);
        };
    }

    public RandomWindows windows() {
        return new RandomWindows(values);
    }

    public Plan.Get get() {
        int relation = random.nextInt(tables.size());
        return new Plan.Get(relation, tables.get(relation).rows().types());
    }

    /** By one of the table's keys, or by one that it does not have. */
    public Plan seek() {
        Plan.Get get = get();
        List<Integer> key = random.nextInt(5) == 0
                ? values.columns(get.types().size(), 2)
                : values.any(tables.get((int) get.relation()).contents().keys());
        List<Type> types = key.stream().map(get.types()::get).toList();
        int fixed = random.nextInt(key.size() + 1);
        List<Expression> equal =
                types.stream().limit(fixed).map(values::literal).toList();
        return new Plan.Get(
                get.relation(), get.types(), new Seek(key, equal, bound(types, fixed), bound(types, fixed)));
    }

    /** Up to three filters and projections, which some rows may fail. */
    public Plan chain(Plan input) {
        Plan plan = input;
        for (int left = random.nextInt(4); left > 0 && !plan.types().isEmpty(); left--) {
            plan = random.nextBoolean() ? filter(plan) : project(plan);
        }
        return plan;
    }

    public RandomJoins joins() {
        return new RandomJoins(this, values, tables);
    }

    public Plan join(Plan left, Plan right) {
        List<Integer> leftKeys = new ArrayList<>();
        List<Integer> rightKeys = new ArrayList<>();
        int wanted = values.any(List.of(0, 1, 1, 1, 1, 1, 2, 2));
        for (int tries = 0;
                tries < 8 && leftKeys.size() < wanted && !left.types().isEmpty();
                tries++) {
            int column = random.nextInt(left.types().size());
            int match = right.types().indexOf(left.types().get(column));
            if (match >= 0) {
                leftKeys.add(column);
                rightKeys.add(match);
            }
        }
        return new Plan.Join(left, right, leftKeys, rightKeys);
    }

    public Plan reduce(Plan input) {
        List<Type> types = input.types();
        List<Aggregate> aggregates = new ArrayList<>();
        for (int left = random.nextInt(5); left > 0; left--) {
            int column = random.nextInt(types.size() + 1) - 1;
            AggregateFunction function = values.any(List.of(
                    AggregateFunction.COUNT,
                    AggregateFunction.SUM,
                    AggregateFunction.AVG,
                    AggregateFunction.MIN,
                    AggregateFunction.MAX));
            boolean sums = function == AggregateFunction.SUM || function == AggregateFunction.AVG;
            boolean undefined =
                    column < 0 || (sums && List.of(Type.TEXT, Type.CHAR).contains(types.get(column)));
            aggregates.add(undefined ? Aggregate.COUNT_ROWS : new Aggregate(function, column));
        }
        return new Plan.Reduce(input, values.columns(types.size(), 2), aggregates);
    }

    public Plan sort(Plan input) {
        List<SortKey> keys = new ArrayList<>();
        for (int column : values.columns(input.types().size(), 3)) {
            boolean descending = random.nextBoolean();
            keys.add(new SortKey(column, descending, descending != (random.nextInt(5) == 0)));
        }
        return new Plan.Sort(input, keys);
    }

    public Plan limit(Plan input) {
        return new Plan.Limit(input, rowCount(), rowCount());
    }

    private Plan constant() {
        List<Type> types = get().types();
        return new Plan.Constant(
                types,
                Stream.generate(() -> types.stream().map(values::literal).toList())
                        .limit(random.nextInt(4))
                        .toList());
    }

    Plan filter(Plan input) {
        Expression value = scalar(input, random.nextInt(input.types().size()));
        String symbol = values.any(List.of("<>", "<>", ">=", "<="));
        return new Plan.Filter(
                input, Typing.operator(symbol, Operand.of(value), Operand.of(values.literal(value.type()))));
    }

    private Plan project(Plan input) {
        int width = input.types().size();
        return new Plan.Project(
                input,
                random.ints(random.nextInt(width + 3), 0, width)
                        .mapToObj(column -> scalar(input, column))
                        .toList());
    }

    /** A column, or a division by it. */
    Expression scalar(Plan input, int column) {
        Type type = input.types().get(column);
        Expression reference = new Expression.ColumnRef(column, type);
        return NUMBERS.contains(type) && random.nextInt(4) == 0
                ? Typing.operator("/", Operand.of(new Expression.Literal(type, "2")), Operand.of(reference))
                : reference;
    }

    private Seek.@Nullable Bound bound(List<Type> keyTypes, int position) {
        return position == keyTypes.size() || random.nextBoolean()
                ? null
                : new Seek.Bound(values.literal(keyTypes.get(position)), random.nextBoolean());
    }

    private @Nullable Expression rowCount() {
        int count = random.nextInt(values.any(List.of(4, 2 * values.spread())));
        return random.nextInt(4) == 0 ? null : new Expression.Literal(Type.BIGINT, Integer.toString(count));
    }
}
