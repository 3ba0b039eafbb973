package dev.freshet.dataflow.join;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.dataflow.expression.Typing;
import dev.freshet.dataflow.operator.Circuit;
import dev.freshet.dataflow.operator.Relations;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.operator.Supervisor;
import dev.freshet.dataflow.plan.JoinKind;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.reference.Bag;
import dev.freshet.dataflow.reference.Driver;
import dev.freshet.dataflow.run.Contents;
import dev.freshet.dataflow.run.Dataflow;
import dev.freshet.dataflow.run.Input;
import dev.freshet.dataflow.trace.Trace;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A join's work follows the change. One relation holds both sides, as rows of a side, a key and a value. */
class JoinCostTest {
    private static final int LEFT = 0;
    private static final int RIGHT = 1;
    private static final int HOT = -1;
    private static final List<Type> TYPES = List.of(Type.BIGINT, Type.BIGINT, Type.BIGINT);
    private static final Plan ROWS = new Plan.Get(0, TYPES);
    private static final List<Integer> KEY = List.of(1);

    @ParameterizedTest
    @EnumSource
    void keysComeAndGo(JoinKind kind) {
        for (Expression condition : List.of(Expression.TRUE, compare(2, "<=", column(5)))) {
            Driver.assertLevelCost(
                    join(kind, KEY, condition),
                    size -> rows(size, row -> row),
                    (size, step) -> new Bag(TYPES).add(-1, RIGHT, step, step).add(1, LEFT, size + step, 0));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SEMI", "ANTI"})
    void aHotKeyIsNotReadWhileItHasMatches(JoinKind kind) {
        Driver.assertLevelCost(
                join(kind, KEY, compare(2, ">=", number(0))),
                size -> rows(size, row -> HOT),
                (size, step) -> new Bag(TYPES).add(-1, RIGHT, HOT, step).add(1, LEFT, HOT, size + step));
    }

    @ParameterizedTest
    @EnumSource(names = {"LEFT", "FULL"})
    void oneMoreMatchDoesNotReadTheOthers(JoinKind kind) {
        for (Expression condition : List.of(Expression.TRUE, compare(2, "<=", column(5)))) {
            Driver.assertLevelCost(
                    join(kind, KEY, condition),
                    size -> Bag.ofLongs(3, LongStream.range(0, size).mapToObj(row ->
                            new long[] {row == 0 ? LEFT : RIGHT, HOT, row})),
                    (size, step) -> new Bag(TYPES).add(-1, RIGHT, HOT, step + 1).add(2, RIGHT, HOT, size + step));
        }
    }

    @ParameterizedTest
    @EnumSource
    void aBandSeeksItsRange(JoinKind kind) {
        Expression upper = Typing.operator("+", Operand.of(column(2)), Operand.of(number(3)));
        Driver.assertLevelCost(
                join(kind, List.of(), new Expression.And(List.of(compare(5, ">", column(2)), compare(5, "<=", upper)))),
                size -> Bag.ofLongs(3, LongStream.range(0, size).mapToObj(row -> new long[] {RIGHT, 0, row})),
                (size, step) -> new Bag(TYPES).add(1, LEFT, 0, size / 2 + step));
    }

    @Test
    void aReadStopsAtTheFirstMatch() {
        Plan semi = join(
                JoinKind.SEMI, KEY, compare(2, "<>", column(5)), new Plan.Limit(side(LEFT), number(1), null), ROWS);
        Contents contents = Contents.of(Trace.of(
                Run.of(RowOrder.of(TYPES, KEY), rows(20_000, row -> HOT).toBatch())));
        Circuit circuit = Circuit.oneShot(semi, Map.of(0L, contents.keys()), List.of(), 0);
        Step step = new Step(Step.Mode.READ, 0, new Unchanging(contents), Supervisor.NONE);

        assertThat(step.collect(circuit.open(step), RowOrder.of(TYPES, KEY)).size())
                .isOne();
        // The left side's one row costs a batch of the scan.
        assertThat(step.touchedRows()).isLessThan(2 * Batch.TARGET_ROWS + 100);
    }

    @Test
    void aDeltaJoinKeepsNothingAndReadsOnlyPartners() {
        Plan pairs = new Plan.Join(side(LEFT), side(RIGHT), KEY, KEY);
        Plan triples = new Plan.Join(pairs, side(LEFT), List.of(5), List.of(2));
        List<List<Integer>> keys = List.of(KEY, List.of(2));
        Run rows = Run.of(RowOrder.of(TYPES, KEY), rows(20_000, row -> row).toBatch());
        Contents before = new Contents(
                keys.stream()
                        .map(key -> Trace.of(rows.sortedBy(RowOrder.of(TYPES, key))))
                        .toList(),
                Run.empty(Delta.ERROR_ORDER));
        Dataflow view = new Dataflow(triples, RowOrder.of(triples.types(), KEY), Map.of(0L, keys), Supervisor.NONE);
        assertThat(view.start(Map.of(0L, before), 0).rows().size()).isEqualTo(20_000);
        long startRows = view.touchedRows();

        Run change = Run.of(rows.order(), new Bag(TYPES).add(1, LEFT, 7, 8).toBatch());
        assertThat(view.step(Map.of(0L, new Changed(before, Delta.of(change))), 1)
                        .rows()
                        .size())
                .isEqualTo(2);
        assertThat(view.profile().method()).contains("delta");
        assertThat(view.retainedBytes()).isZero();
        assertThat(view.touchedRows() - startRows).isLessThan(50);
    }

    /** So many rows on each side, with the values from 0 up. */
    private static Bag rows(int size, LongUnaryOperator keyOfValue) {
        return Bag.ofLongs(3, LongStream.range(0, 2L * size).mapToObj(row ->
                new long[] {row % 2, keyOfValue.applyAsLong(row / 2), row / 2}));
    }

    private static Plan join(JoinKind kind, List<Integer> keys, Expression condition) {
        return join(kind, keys, condition, side(LEFT), side(RIGHT));
    }

    private static Plan join(JoinKind kind, List<Integer> keys, Expression condition, Plan left, Plan right) {
        return new Plan.Join(left, right, kind, keys, keys, Set.of(), condition);
    }

    private static Plan side(int side) {
        return new Plan.Filter(ROWS, compare(0, "=", number(side)));
    }

    private static Expression compare(int column, String symbol, Expression other) {
        return Typing.operator(symbol, Operand.of(column(column)), Operand.of(other));
    }

    private static Expression column(int index) {
        return new Expression.ColumnRef(index, Type.BIGINT);
    }

    private static Expression number(long value) {
        return new Expression.Literal(Type.BIGINT, Long.toString(value));
    }

    private record Changed(Contents earlier, Delta changes) implements Input {
        @Override
        public Trace before(List<Integer> key) {
            return earlier.arrangedBy(key);
        }

        @Override
        public Trace after(List<Integer> key) {
            return before(key).plus(changes.rows().sortedBy(before(key).order()));
        }
    }

    private record Unchanging(Contents contents) implements Relations {
        @Override
        public Trace changes(long relation) {
            return contents.arrangedBy(KEY);
        }

        @Override
        public Trace before(long relation, List<Integer> key) {
            return Trace.empty(after(relation, key).order());
        }

        @Override
        public Trace after(long relation, List<Integer> key) {
            return contents.arrangedBy(key);
        }
    }
}
