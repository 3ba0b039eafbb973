package dev.freshet.dataflow.temporal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.DateTimes;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.expression.Constants;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.dataflow.expression.Typing;
import dev.freshet.dataflow.operator.Supervisor;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.reference.Bag;
import dev.freshet.dataflow.reference.Driver;
import dev.freshet.dataflow.run.Contents;
import dev.freshet.dataflow.run.Read;
import dev.freshet.dataflow.trace.Trace;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** At any time, a view has the rows that the same filter lets through in a read at that time. */
class TemporalTest {
    private static final long HOUR = DateTimes.MICROS_PER_HOUR;
    private static final Expression NOW = new Expression.Now();

    /** Shortly before the clocks change, and before the days that February lacks. */
    private static final long START =
            Instant.parse("2025-03-26T00:00:00Z").getEpochSecond() * DateTimes.MICROS_PER_SECOND;

    static Stream<Expression> clocks() {
        Expression today = Typing.cast(Operand.of(NOW), Type.DATE);
        return Stream.of(
                NOW,
                shifted(NOW, "-", "1 hour"),
                shifted(NOW, "-", "1 month"),
                shifted(NOW, "+", "1 month -2 days 3 hours"),
                today,
                Typing.operator("-", Operand.of(today), Operand.of(new Expression.Literal(Type.INTEGER, "7"))),
                shifted(today, "-", "1 month 5 minutes"),
                truncated("hour", NOW),
                truncated("week", shifted(NOW, "-", "1 month")),
                shifted(truncated("month", NOW), "-", "1 month"),
                truncated("quarter", NOW),
                zoned("Europe/Paris", NOW),
                zoned("Africa/Casablanca", NOW),
                zoned("Australia/Sydney", shifted(NOW, "+", "7 days")),
                zoned("UTC+3", NOW),
                zoned("Europe/Paris", Typing.cast(Operand.of(NOW), Type.TIMESTAMP)),
                zoned("Europe/Paris", shifted(Typing.cast(Operand.of(NOW), Type.TIMESTAMP), "+", "210 days")),
                zoned("Europe/Paris", shifted(NOW, "+", "210 days")),
                zoned("Europe/Paris", truncated("day", zoned("Europe/Paris", NOW))),
                Typing.cast(Operand.of(zoned("America/New_York", NOW)), Type.DATE));
    }

    @ParameterizedTest
    @MethodSource("clocks")
    void rowsEnterAndLeaveAtTheExactTime(Expression clock) {
        Random random = new Random(1);
        List<Type> types = List.of(clock.type());
        Expression bound = new Expression.ColumnRef(0, clock.type());
        for (String comparison : List.of("<", "<=", ">", ">=")) {
            Plan filter = new Plan.Filter(
                    new Plan.Get(0, types), Typing.operator(comparison, Operand.of(clock), Operand.of(bound)));
            Bag rows = arrivals(random, clock);
            List.of("infinity", "-infinity", Bag.NULL).forEach(text -> rows.add(List.of(text), 1));
            Driver driver =
                    new Driver(new Plan.Temporal(new Plan.Get(0, types), clock, comparison, bound), rows, START);
            for (long time = START; time < START + 240 * HOUR; ) {
                time = Math.min(driver.view().wakeTime(), time + 1 + random.nextLong(20 * HOUR));
                assertThat(driver.rows().counts())
                        .as("%s just before %d", comparison, time)
                        .isEqualTo(read(filter, rows, time - 1));
                Bag change = time == driver.view().wakeTime() ? new Bag(types) : arrivals(random, clock);
                rows.counts().keySet().forEach(row -> change.add(row, random.nextInt(30) == 0 ? -1 : 0));
                rows.add(change);
                driver.step(change, time);
                assertThat(driver.rows().counts())
                        .as("%s at %d", comparison, time)
                        .isEqualTo(read(filter, rows, time));
            }
        }
    }

    @Test
    void anExpiryCostsTheSameHoweverManyRowsWait() {
        List<Type> types = List.of(Type.TIMESTAMPTZ);
        Driver.assertLevelCost(
                new Plan.Temporal(new Plan.Get(0, types), NOW, "<", new Expression.ColumnRef(0, Type.TIMESTAMPTZ)),
                size -> new Bag(types)
                        .add(Run.of(
                                RowOrder.of(types, List.of()),
                                Batch.inserting(
                                        List.of(LongColumn.of(LongStream.rangeClosed(1, size)
                                                .map(DateTimes::fromUnixMicros)
                                                .toArray())),
                                        size))),
                (size, step) -> new Bag(types));
    }

    private static Bag arrivals(Random random, Expression clock) {
        Bag rows = new Bag(List.of(clock.type()));
        for (int count = 0; count < 3; count++) {
            // One in three falls in the small hours of 30 March, when the clocks change.
            long halfHours = count == 0 ? 4 * 48 + random.nextInt(8) : random.nextInt(480);
            long time = START + halfHours * HOUR / 2 + random.nextInt(3) - 1;
            rows.add(List.of(((Expression.Literal) Constants.fold(Expressions.atTime(clock, time))).text()), 1);
        }
        return rows;
    }

    private static Map<List<String>, Long> read(Plan plan, Bag rows, long time) {
        Contents contents = Contents.of(Trace.of(Run.of(RowOrder.of(rows.types(), List.of()), rows.toBatch())));
        return new Bag(rows.types())
                .add(Read.run(plan, Map.of(0L, contents), List.of(), time, Supervisor.NONE))
                .counts();
    }

    private static Expression shifted(Expression moment, String sign, String interval) {
        return Typing.operator(sign, Operand.of(moment), Operand.of(Constants.parse(Type.INTERVAL, interval)));
    }

    private static Expression zoned(String zone, Expression moment) {
        return Typing.call("timezone", List.of(Operand.literal(zone), Operand.of(moment)));
    }

    private static Expression truncated(String field, Expression moment) {
        return Typing.call("date_trunc", List.of(Operand.literal(field), Operand.of(moment)));
    }
}
