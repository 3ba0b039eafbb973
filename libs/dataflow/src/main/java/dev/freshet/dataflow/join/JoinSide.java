package dev.freshet.dataflow.join;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.sort.RunBuilder;
import dev.freshet.dataflow.operator.Operator;
import dev.freshet.dataflow.operator.Rows;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.plan.Plan;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One input of a join, and the way in which its rows are found. */
abstract sealed class JoinSide permits PrivateSide, SharedSide, PassingSide {
    final Operator input;
    final Role role;

    /**
     * What a join asks of one of its inputs.
     *
     * @param preserved whether rows without a partner matter too
     * @param band how a join with no keys can narrow its search of this side
     */
    record Role(
            Plan plan,
            Keys keys,
            boolean preserved,
            @Nullable Band band) {
        /** The columns by which its rows are sought. */
        List<Integer> sought() {
            return band == null ? keys.columns() : List.of(band.column());
        }
    }

    /**
     * A side in one step.
     *
     * @param changes may be read many times; in a first step they are all its rows
     */
    record Moment(Supplier<Rows> changes, KeyedRows before, KeyedRows after) {}

    /** Its rows, in the order in which they are sought. */
    final RowOrder order;

    JoinSide(Operator input, Role role) {
        this.input = input;
        this.role = role;
        this.order = RowOrder.of(role.plan().types(), role.sought());
    }

    /** Takes in a step's changes. Each step calls this or {@link #stream}, once. */
    abstract Moment advance(Step step);

    /** For a first step in which this side is not probed: all its rows. */
    Rows stream(Step step) {
        return input.open(step);
    }

    final Keys keys() {
        return role.keys();
    }

    /**
     * This step's changes, in key order. That makes seeks short, and an update that touched none of these columns cancels
     * before it costs a lookup.
     */
    final Run collect(Step step) {
        RunBuilder changes = step.newRun(order);
        step.drain(input.open(step), batch -> changes.add(role.preserved() ? batch : keys().matchable(batch)));
        return changes.build();
    }
}
