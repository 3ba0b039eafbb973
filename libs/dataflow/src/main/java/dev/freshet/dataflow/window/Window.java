package dev.freshet.dataflow.window;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.dataflow.operator.Mapping;
import dev.freshet.dataflow.operator.Operator;
import dev.freshet.dataflow.operator.Rows;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.operator.Wiring;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.trace.Pulled;
import dev.freshet.dataflow.trace.Spine;
import dev.freshet.dataflow.trace.Trace;
import org.jspecify.annotations.Nullable;

/** Adds the results of window functions to each row. */
public final class Window implements Operator {
    private final Operator input;
    private final Entries entries;
    private final RowOrder outputOrder;

    /** Absent in a read. */
    private final @Nullable Spine stored;

    private Window(Plan.Window plan, Wiring wiring) {
        input = wiring.compile(plan.input());
        entries = new Entries(plan, wiring);
        outputOrder = RowOrder.ofSortKeys(plan.types(), entries.order.sortKeys());
        stored = wiring.maintained() ? new Spine(Trace.empty(entries.order)) : null;
        if (stored != null) {
            wiring.keep(stored);
        }
    }

    public static Operator compile(Plan.Window plan, Wiring wiring) {
        return PartitionTotals.separate(plan).map(wiring::compile).orElseGet(() -> new Window(plan, wiring));
    }

    @Override
    public Rows open(Step step) {
        Run change = step.collect(input.open(step), entries.inputOrder);
        if (change.isEmpty()) {
            return Rows.NONE;
        }
        if (stored == null) {
            return output(fromScratch(change, step), step);
        }
        Trace before = stored.trace();
        if (before.runs().isEmpty()) {
            Run all = step.collect(fromScratch(change, step), entries.order);
            stored.add(all);
            return output(Rows.of(all), step);
        }
        Run repairs = new Repair(entries, before, Edits.of(entries, before, change, step), step).run();
        stored.add(repairs);
        // Where only carried values changed, the output cancels.
        return Rows.of(step.collect(output(Rows.of(repairs), step), outputOrder));
    }

    @Override
    public long estimatedRows(Step step) {
        return input.estimatedRows(step);
    }

    private Rows fromScratch(Run rows, Step step) {
        return Rows.concat(new Pulled<>(new WholePartitions(entries, rows, step)::next), Rows::of);
    }

    private Rows output(Rows rows, Step step) {
        return Mapping.over(rows, entries::output, step);
    }
}
