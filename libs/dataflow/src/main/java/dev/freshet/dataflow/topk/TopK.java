package dev.freshet.dataflow.topk;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.dataflow.operator.Operator;
import dev.freshet.dataflow.operator.Rows;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.operator.Wiring;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.trace.Spine;
import dev.freshet.dataflow.trace.Trace;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps, of each group in order, some rows after the first few. */
public final class TopK implements Operator {
    private final Plan.TopK plan;
    private final Operator input;
    private final RowOrder order;

    /** Absent where there is no count. */
    private final @Nullable Cut end;

    private final @Nullable Cut start;
    private final Spine rows;
    private final boolean maintained;

    private TopK(Plan.TopK plan, Wiring wiring) {
        this.plan = plan;
        this.input = wiring.compile(plan.input());
        this.order = RowOrder.ofGroups(plan.types(), plan.groupColumns(), plan.order());
        this.end = plan.count() < Long.MAX_VALUE - plan.offset() ? newEnd() : null;
        this.start = plan.offset() > 0 ? new Cut(order, plan.groupColumns(), plan.offset(), false) : null;
        this.rows = new Spine(Trace.empty(order));
        this.maintained = wiring.maintained();
        if (maintained) {
            wiring.keep(rows);
            Stream.of(start, end).filter(Objects::nonNull).forEach(cut -> wiring.keep(cut.marks()));
        }
    }

    public static Operator compile(Plan.TopK plan, Wiring wiring) {
        if (plan.count() == 0) {
            return wiring.compile(new Plan.Constant(plan.types(), List.of()));
        }
        return plan.offset() == 0 && plan.count() == Long.MAX_VALUE
                ? wiring.compile(plan.input())
                : new TopK(plan, wiring);
    }

    @Override
    public Rows open(Step step) {
        Run change = !maintained && end != null
                ? new Candidates(order, all -> newEnd().move(Trace.of(all), all, step), step).of(input.open(step))
                : step.collect(input.open(step), order);
        rows.add(change);
        Run kept = end == null ? change : end.move(rows.trace(), change, step);
        if (start == null) {
            return Rows.of(kept);
        }
        return Rows.of(Run.merge(
                order, List.of(kept, start.move(rows.trace(), change, step).negate())));
    }

    @Override
    public long estimatedRows(Step step) {
        long inputRows = input.estimatedRows(step);
        return plan.groupColumns().isEmpty() ? Math.min(plan.count(), inputRows) : inputRows;
    }

    private Cut newEnd() {
        return new Cut(order, plan.groupColumns(), plan.offset() + plan.count(), plan.withTies());
    }
}
