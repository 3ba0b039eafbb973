package dev.freshet.dataflow.join;

import dev.freshet.columns.sort.Run;
import dev.freshet.columns.sort.Splicer;
import dev.freshet.dataflow.operator.Rows;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.operator.Wiring;
import dev.freshet.dataflow.trace.Spine;
import dev.freshet.dataflow.trace.Trace;

/** A side that the join arranges for itself. A read fills the spine only if it probes this side. */
final class PrivateSide extends JoinSide {
    private final Spine spine;
    private final Finder finder;
    private final int[] columns;

    PrivateSide(Role role, Wiring wiring) {
        super(wiring.compile(role.plan()), role);
        Band band = role.band();
        this.spine = new Spine(Trace.empty(order));
        this.finder = band == null ? new KeyFinder(order) : new BandFinder(band, order);
        this.columns = Splicer.firstColumns(order.types().size());
        wiring.keep(spine);
    }

    @Override
    Moment advance(Step step) {
        Run changes = collect(step);
        KeyedRows before = now(step);
        spine.add(changes);
        return new Moment(() -> Rows.of(changes), before, now(step));
    }

    @Override
    Rows stream(Step step) {
        return step.mode() == Step.Mode.READ
                ? input.open(step)
                : advance(step).changes().get();
    }

    private KeyedRows now(Step step) {
        Trace trace = spine.trace();
        return keys().tested((probes, quota) -> finder.find(trace, columns, probes, quota, step), step);
    }
}
