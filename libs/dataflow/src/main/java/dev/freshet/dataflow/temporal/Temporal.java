package dev.freshet.dataflow.temporal;

import dev.freshet.columns.sort.KeyBound;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.sort.RunBuilder;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.DateTimes;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.expression.Evaluator;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.operator.Mapping;
import dev.freshet.dataflow.operator.Operator;
import dev.freshet.dataflow.operator.Rows;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.operator.Wiring;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.trace.Spine;
import dev.freshet.dataflow.trace.Trace;
import dev.freshet.dataflow.trace.TraceCursor;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Lets each row through while a comparison with the clock is true. It must be stepped at its {@link #wakeTime()}. */
public final class Temporal implements Operator {
    private final Operator input;
    private final Clockwork clock;
    private final Evaluator withBound;
    private final List<Integer> rowColumns;

    /** Whether the clock must pass the bound, and not only reach it, for the comparison to change. */
    private final boolean changesAfterBound;

    /** Whether rows are in until the comparison changes, and not from then on. */
    private final boolean expires;

    /** Future changes: each row, and the timestamp at which it is due. */
    private final Spine waiting;

    /** Everything in {@link #waiting} up to this timestamp has been taken out, and need not be waded through again. */
    private long reached = Long.MIN_VALUE;

    private long nextDue = Long.MAX_VALUE;

    public Temporal(Plan.Temporal plan, Wiring wiring) {
        List<Type> types = new ArrayList<>(plan.types());
        rowColumns = IntStream.range(0, types.size()).boxed().toList();
        List<Expression> columns = new ArrayList<>();
        rowColumns.forEach(column -> columns.add(new Expression.ColumnRef(column, types.get(column))));
        columns.add(wiring.bind(plan.bound()));
        types.add(Type.BIGINT);

        input = wiring.compile(plan.input());
        clock = Clockwork.of(plan.clock()).orElseThrow();
        withBound = Evaluator.of(columns);
        changesAfterBound = plan.comparison().equals(">") || plan.comparison().equals("<=");
        expires = plan.comparison().startsWith("<");
        waiting = new Spine(Trace.empty(RowOrder.of(types, List.of(rowColumns.size()))));
        wiring.keep(waiting);
    }

    /** The time of the next change that is waiting, or {@link Long#MAX_VALUE}. */
    public long wakeTime() {
        return nextDue == Long.MAX_VALUE ? Long.MAX_VALUE : nextDue - DateTimes.fromUnixMicros(0);
    }

    @Override
    public Rows open(Step step) {
        long now = DateTimes.fromUnixMicros(step.time());
        RowOrder order = waiting.trace().order();
        RunBuilder scheduled = step.newRun(order);
        Rows due = Mapping.over(
                nextDue <= now ? Rows.of(waiting.trace().scan(bound(reached, false), bound(now, true))) : Rows.NONE,
                (batch, unused) -> {
                    step.touch(batch.size());
                    scheduled.add(batch.negate());
                    return batch.project(rowColumns);
                },
                step);
        reached = now;
        Rows arrivals = Mapping.over(
                input.open(step),
                (batch, unused) -> schedule(step.accept(withBound.project(batch)), now, scheduled),
                step);
        Iterator<Supplier<Rows>> phases = List.<Supplier<Rows>>of(() -> due, () -> arrivals, () -> {
                    finish(scheduled.build(), step);
                    return Rows.NONE;
                })
                .iterator();
        return Rows.concat(phases, Supplier::get);
    }

    @Override
    public long estimatedRows(Step step) {
        return input.estimatedRows(step);
    }

    /** Schedules the future of rows that have their bound as a last column, and gives those that are in now. */
    private Batch schedule(Batch bounded, long now, RunBuilder scheduled) {
        LongColumn bounds = (LongColumn) bounded.column(rowColumns.size());
        long[] present = new long[bounded.size()];
        Crossings reaching = new Crossings();
        for (int row = 0; row < bounded.size(); row++) {
            if (!bounds.isNull(row)) {
                long bound = bounds.get(row);
                present[row] = expires ? bounded.diff(row) : 0;
                reaching.add(
                        row,
                        changesAfterBound && DateTimes.isFinite(bound) ? bound + 1 : bound,
                        expires ? -bounded.diff(row) : bounded.diff(row));
            }
        }
        Crossings times = clock.rewind(reaching);
        Crossings future = new Crossings();
        for (int index = 0; index < times.size(); index++) {
            if (times.value(index) <= now) {
                present[times.row(index)] += times.diff(index);
            } else if (times.value(index) != DateTimes.INFINITY) {
                future.add(times.row(index), times.value(index), times.diff(index));
            }
        }
        Batch rows = bounded.project(rowColumns);
        scheduled.add(future.copyRows(rows));
        int[] kept = IntStream.range(0, present.length)
                .filter(row -> present[row] != 0)
                .toArray();
        return new Batch(
                rows.gather(kept, kept.length).columns(),
                LongStream.of(present).filter(diff -> diff != 0).toArray(),
                kept.length);
    }

    private void finish(Run scheduled, Step step) {
        if (scheduled.isEmpty()) {
            return;
        }
        waiting.add(scheduled);
        TraceCursor cursor = waiting.trace().cursor();
        cursor.seekFrom(KeyBound.NONE.key(), bound(reached + 1, true).key(), 0);
        nextDue = cursor.next()
                ? ((LongColumn) cursor.batch().column(rowColumns.size())).get(cursor.row())
                : Long.MAX_VALUE;
        step.touch(cursor.visitedRows());
    }

    private static KeyBound bound(long timestamp, boolean inclusive) {
        return new KeyBound(Batch.inserting(List.of(LongColumn.of(timestamp)), 1), inclusive);
    }
}
