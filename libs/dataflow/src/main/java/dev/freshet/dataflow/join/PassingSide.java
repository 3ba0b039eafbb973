package dev.freshet.dataflow.join;

import dev.freshet.columns.sort.Run;
import dev.freshet.dataflow.operator.Operator;
import dev.freshet.dataflow.operator.Rows;
import dev.freshet.dataflow.operator.Step;

/** A side that is counted but never probed, so that none of its rows is kept. */
final class PassingSide extends JoinSide {
    PassingSide(Operator input, Role role) {
        super(input, role);
    }

    @Override
    Moment advance(Step step) {
        Run changes = collect(step);
        return new Moment(() -> Rows.of(changes), KeyedRows.NONE, KeyedRows.NONE);
    }
}
