package dev.freshet.dataflow.join;

import dev.freshet.dataflow.operator.Operator;
import dev.freshet.dataflow.operator.Rows;
import dev.freshet.dataflow.operator.Step;

/** The pairs alone. */
final class InnerJoin implements Operator {
    private final Pairing pairing;
    private final JoinSide left;
    private final JoinSide right;

    InnerJoin(Pairing pairing) {
        this.pairing = pairing;
        this.left = pairing.left;
        this.right = pairing.right;
    }

    @Override
    public Rows open(Step step) {
        if (step.mode() == Step.Mode.CHANGE) {
            return pairing.changes(left.advance(step), right.advance(step), step);
        }
        JoinSide probed = pairing.probesLeftFirst(step) ? left : right;
        JoinSide streamed = probed == left ? right : left;
        KeyedRows all = probed.advance(step).after();
        return pairing.probe(streamed, streamed.stream(step), all, step);
    }

    @Override
    public long estimatedRows(Step step) {
        boolean leftIsShared = left instanceof SharedSide;
        if (leftIsShared != right instanceof SharedSide) {
            // Looking rows up by a key mostly finds one each.
            return (leftIsShared ? right : left).input.estimatedRows(step);
        }
        return Math.max(left.input.estimatedRows(step), right.input.estimatedRows(step));
    }
}
