package dev.freshet.dataflow.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.sort.SortKey;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expression.ColumnRef;
import dev.freshet.dataflow.expression.Expression.Literal;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.dataflow.plan.Aggregate;
import dev.freshet.dataflow.plan.AggregateCall;
import dev.freshet.dataflow.plan.AggregateFunction;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.reference.Bag;
import dev.freshet.dataflow.reference.Driver;
import dev.freshet.dataflow.reference.RandomValues;
import dev.freshet.dataflow.reference.Scenario;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** Every aggregate, with every modifier, follows inserts and retractions. */
class ReduceTest {
    private static final Plan PAIRS = new Plan.Get(0, List.of(Type.BIGINT, Type.BIGINT));

    @Property(tries = 150, seed = "3", shrinking = ShrinkingMode.OFF)
    void viewsAndReadsAgreeWithRecomputation(@ForAll long seed) {
        check(Scenario.small(seed), new Random(seed));
    }

    @Property(tries = 1, seed = "3", shrinking = ShrinkingMode.OFF)
    void soTheyDoOverSeveralBatches(@ForAll long seed) {
        check(Scenario.large(seed), new Random(seed));
    }

    @Example
    void aSmallChangeToAHugeGroupCostsTheSameWithManyMoreRows() {
        Expression number = new ColumnRef(0, Type.BIGINT);
        Expression rare = Formula.apply("<", number, new Literal(Type.BIGINT, "5"));
        Expression common = new Expression.Not(rare);
        Plan input = new Plan.Project(
                PAIRS, List.of(number, new ColumnRef(1, Type.BIGINT), rare, common, new Literal(Type.DOUBLE, "0.5")));
        List<SortKey> byNumber = List.of(SortKey.ascending(0));
        int all = Aggregate.NO_FILTER;
        Plan plan = new Plan.Reduce(
                input,
                List.of(),
                List.of(
                        new Aggregate(AggregateFunction.MAX, List.of(0), false, 3, List.of()),
                        new Aggregate(AggregateFunction.SUM, List.of(0), true, all, List.of()),
                        new Aggregate(AggregateFunction.STDDEV_SAMP, 0),
                        new Aggregate(AggregateFunction.BIT_OR, 0),
                        new Aggregate(AggregateFunction.PERCENTILE_DISC, List.of(0, 4), false, all, byNumber),
                        new Aggregate(AggregateFunction.MODE, List.of(0), false, all, byNumber),
                        new Aggregate(AggregateFunction.BOOL_AND, 2),
                        new Aggregate(AggregateFunction.ARRAY_AGG, List.of(1), true, all, List.of()),
                        new Aggregate(AggregateFunction.JSONB_AGG, List.of(0), false, 2, byNumber),
                        new Aggregate(AggregateFunction.JSONB_OBJECT_AGG, List.of(1, 0), false, all, byNumber)));
        Driver.assertLevelCost(
                plan,
                size -> Bag.ofLongs(2, LongStream.rangeClosed(1, size).mapToObj(row -> new long[] {row, row % 3})),
                (size, step) -> new Bag(PAIRS.types()).add(-1, size - step, (size - step) % 3));
    }

    @Example
    void aVarianceIsRightAgainAfterAHugeValueLeaves() {
        List<Type> types = List.of(Type.DOUBLE);
        Bag contents = new Bag(types);
        Stream.of("1", "2", "3", "1e+150").forEach(value -> contents.add(List.of(value), 1));
        Driver driver = new Driver(
                new Plan.Reduce(
                        new Plan.Get(0, types), List.of(), List.of(new Aggregate(AggregateFunction.VAR_SAMP, 0))),
                contents,
                0);
        Bag change = new Bag(types);
        change.add(List.of("1e+150"), -1);
        driver.step(change, 1);
        assertThat(driver.rows().counts()).containsOnlyKeys(List.of(List.of("1")));
    }

    @Example
    void aListTooLongToHoldIsAnErrorThatHeals() {
        Plan plan = new Plan.Reduce(PAIRS, List.of(), List.of(new Aggregate(AggregateFunction.ARRAY_AGG, 0)));
        Driver driver = new Driver(plan, new Bag(PAIRS.types()).add(1L << 40, 7, 7), 0);
        assertThat(driver.errors().counts().toString()).contains("exceed 128 MB");
        driver.step(new Bag(PAIRS.types()).add(2 - (1L << 40), 7, 7), 1);
        assertThat(driver.errors().counts()).isEmpty();
        assertThat(driver.rows().counts()).containsOnlyKeys(List.of(List.of("{7,7}")));
    }

    private static void check(Scenario scenario, Random random) {
        Plan plan = reduce(scenario.plans().get(), new RandomValues(random, 3));
        scenario.checkView(plan);
        scenario.checkRead(plan);
    }

    private static Plan reduce(Plan table, RandomValues values) {
        List<Expression> columns = new ArrayList<>();
        for (Type type : table.types()) {
            columns.add(new ColumnRef(columns.size(), type));
        }
        int filter = columns.size();
        Expression tested = values.any(columns);
        columns.add(Formula.apply(
                ">=", tested, new Literal(tested.type(), Bag.NULL.equals(values.next(tested.type())) ? null : "0")));
        List<Expression> choices = List.copyOf(columns);
        List<Aggregate> aggregates = new ArrayList<>();
        Random random = values.random();
        while (aggregates.size() < 4) {
            AggregateCall call = call(values.any(List.of(AggregateFunction.values())), choices, values);
            if (call == null) {
                continue;
            }
            call.arguments().stream()
                    .filter(argument -> !columns.contains(argument))
                    .forEachOrdered(columns::add);
            List<Integer> arguments =
                    call.arguments().stream().map(columns::indexOf).toList();
            AggregateFunction function = call.function();
            boolean distinct = random.nextInt(3) == 0 && !arguments.isEmpty() && !function.isOrderedSet();
            List<Integer> sorted =
                    function.isOrderedSet() || distinct ? arguments.subList(0, 1) : values.columns(filter, 2);
            List<SortKey> order = sorted.stream()
                    .map(column -> new SortKey(column, random.nextBoolean(), random.nextBoolean()))
                    .toList();
            aggregates.add(new Aggregate(
                    function,
                    arguments,
                    distinct,
                    random.nextBoolean() ? filter : Aggregate.NO_FILTER,
                    function.isOrderSensitive() || function.isOrderedSet() ? order : List.of()));
        }
        return new Plan.Reduce(new Plan.Project(table, columns), values.columns(filter, 2), aggregates);
    }

    /** Null if the function does not take the arguments that were drawn for it. */
    private static AggregateCall call(AggregateFunction function, List<Expression> choices, RandomValues values) {
        List<Operand> operands = new ArrayList<>();
        for (int left = values.random().nextInt(3); left > 0; left--) {
            boolean isFraction = function.isOrderedSet() && !operands.isEmpty();
            operands.add(
                    isFraction
                            ? Operand.literal(values.any(List.of("0", "0.3", "0.5", "1")))
                            : Operand.of(values.any(choices)));
        }
        try {
            return AggregateCall.resolve(function.sqlName(), operands);
        } catch (FreshetException mismatch) {
            return null;
        }
    }
}
