package dev.freshet.dataflow.join;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.sort.Splicer;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.operator.Operator;
import dev.freshet.dataflow.operator.Rows;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.trace.Lookup;
import dev.freshet.dataflow.trace.Spine;
import dev.freshet.dataflow.trace.Trace;
import java.util.List;

/** A side that the join arranges for itself. A read fills the spine only if this is the side that it probes. */
final class PrivateSide extends JoinSide {
    private final Spine spine;
    private final RowOrder probeOrder;
    private final int[] columns;

    PrivateSide(Operator input, List<Type> types, List<Integer> keys) {
        super(input, types, keys);
        this.spine = new Spine(Trace.empty(order));
        this.probeOrder = Lookup.probeOrder(order, keys.size());
        this.columns = Splicer.firstColumns(types.size());
    }

    Spine spine() {
        return spine;
    }

    @Override
    void absorb(Run changes) {
        spine.add(changes);
    }

    @Override
    KeyedRows before(Step step) {
        return now(step);
    }

    @Override
    KeyedRows after(Step step) {
        return now(step);
    }

    @Override
    KeyedRows arrange(Step step) {
        absorb(collect(step));
        return now(step);
    }

    @Override
    Rows stream(Step step) {
        if (step.mode() == Step.Mode.READ) {
            return input.open(step);
        }
        absorb(collect(step));
        return Rows.of(spine.trace().scan());
    }

    private KeyedRows now(Step step) {
        Trace trace = spine.trace();
        return keys -> KeyedRows.tagged(new Lookup(trace, probeOrder, keys, columns), step);
    }
}
