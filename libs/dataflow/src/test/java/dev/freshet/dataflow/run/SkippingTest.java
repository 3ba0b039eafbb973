package dev.freshet.dataflow.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.dataflow.expression.Typing;
import dev.freshet.dataflow.operator.Supervisor;
import dev.freshet.dataflow.plan.Aggregate;
import dev.freshet.dataflow.plan.AggregateFunction;
import dev.freshet.dataflow.plan.JoinKind;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.reference.Bag;
import dev.freshet.dataflow.reference.Driver;
import dev.freshet.dataflow.trace.Trace;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import net.jqwik.api.Example;

/** What need not be read is not, also where later runs cancel rows of the chunks that are. */
class SkippingTest {
    private static final List<Type> TYPES = List.of(Type.BIGINT, Type.BIGINT);
    private static final Plan ROWS = new Plan.Get(0, TYPES);
    private static final Expression VALUE = new Expression.ColumnRef(1, Type.BIGINT);
    private static final RowOrder ORDER = RowOrder.of(TYPES, List.of(0));
    private static final int SIZE = 100_000;

    private long scanned;

    @Example
    void anExtremeIsFoundInTheChunksThatReachFurthest() {
        Trace all = Trace.of(run(0, SIZE));
        assertThat(aggregate(AggregateFunction.MAX, ROWS, all)).isEqualTo(SIZE - 1);
        assertThat(scanned).isLessThanOrEqualTo(Batch.TARGET_ROWS);
        for (int left : new int[] {SIZE - 1, SIZE - 9_000, 5_000, 1}) {
            assertThat(aggregate(
                            AggregateFunction.MAX,
                            ROWS,
                            all.plus(run(left, SIZE).negate())))
                    .isEqualTo(left - 1);
            assertThat(aggregate(
                            AggregateFunction.MIN, ROWS, all.plus(run(0, left).negate())))
                    .isEqualTo(left);
        }
    }

    @Example
    void aFilterSkipsChunksAndSeesNoDeletedRow() {
        // The division fails on a deleted row, whose deletion lies in a chunk that is skipped.
        Expression risky = operator(operator(number(1), "/", VALUE), "<=", number(1));
        Plan wanted = new Plan.Filter(
                ROWS,
                new Expression.And(
                        List.of(risky, operator(VALUE, ">=", number(50)), operator(VALUE, "<", number(60)))));
        assertThat(aggregate(
                        AggregateFunction.COUNT,
                        wanted,
                        Trace.of(run(0, SIZE))
                                .plus(run(0, 10).negate())
                                .plus(run(55, 57).negate())))
                .isEqualTo(8);
        assertThat(scanned).isLessThanOrEqualTo(Batch.TARGET_ROWS);
    }

    @Example
    void aMovingThresholdCostsTheRowsThatItPasses() {
        Plan marker = new Plan.Filter(ROWS, operator(new Expression.ColumnRef(0, Type.BIGINT), "<", number(0)));
        Plan edge = new Plan.Reduce(marker, List.of(), List.of(new Aggregate(AggregateFunction.MAX, 1)));
        for (JoinKind kind : List.of(JoinKind.SEMI, JoinKind.ANTI)) {
            Driver.assertLevelCost(
                    new Plan.Join(ROWS, edge, kind, operator(VALUE, "<=", new Expression.ColumnRef(2, Type.BIGINT))),
                    size -> bag(0, size).add(1, -1L, size / 2L),
                    (size, step) -> new Bag(TYPES).add(1, -1L, size / 2L + step + 1));
        }
    }

    private long aggregate(AggregateFunction function, Plan input, Trace rows) {
        scanned = 0;
        Supervisor counter = new Supervisor() {
            @Override
            public void check(long heldBytes) {}

            @Override
            public void scanned(long relation, long count) {
                scanned += count;
            }
        };
        Plan plan = new Plan.Reduce(input, List.of(), List.of(new Aggregate(function, 1)));
        return ((LongColumn) Read.run(plan, Map.of(0L, Contents.of(rows)), List.of(), 0, counter)
                        .next()
                        .column(0))
                .get(0);
    }

    private static Run run(int from, int to) {
        return Run.of(ORDER, bag(from, to).toBatch());
    }

    private static Bag bag(int from, int to) {
        return Bag.ofLongs(2, LongStream.range(from, to).mapToObj(number -> new long[] {number, number}));
    }

    private static Expression number(long value) {
        return new Expression.Literal(Type.BIGINT, Long.toString(value));
    }

    private static Expression operator(Expression left, String symbol, Expression right) {
        return Typing.operator(symbol, Operand.of(left), Operand.of(right));
    }
}
