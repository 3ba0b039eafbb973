package dev.freshet.dataflow.join;

import dev.freshet.columns.sort.Run;
import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.operator.Operator;
import dev.freshet.dataflow.operator.Rows;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.trace.Pulled;
import java.util.List;
import java.util.function.Function;

/**
 * The linear inner join. A step's output is the left's changes joined with the right as it was, plus the right's changes
 * joined with the left as it now is.
 */
final class Join implements Operator {
    private final JoinSide left;
    private final JoinSide right;

    Join(JoinSide left, JoinSide right) {
        this.left = left;
        this.right = right;
    }

    @Override
    public Rows open(Step step) {
        if (step.mode() != Step.Mode.CHANGE) {
            JoinSide probed = probesLeftFirst(step) ? left : right;
            JoinSide streamed = probed == left ? right : left;
            KeyedRows all = probed.arrange(step);
            return probe(streamed, streamed.stream(step), all, step);
        }
        Run leftChanges = left.collect(step);
        Run rightChanges = right.collect(step);
        KeyedRows rightBefore = right.before(step);
        left.absorb(leftChanges);
        right.absorb(rightChanges);
        List<Rows> halves = List.of(
                probe(left, Rows.of(leftChanges.batches().iterator()), rightBefore, step),
                probe(right, Rows.of(rightChanges.batches().iterator()), left.after(step), step));
        return Rows.concat(halves.iterator(), Function.identity());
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

    /** A shared side is probed, to spare its scan; else the larger, unless a read would have to arrange it first. */
    private boolean probesLeftFirst(Step step) {
        boolean leftIsShared = left instanceof SharedSide;
        if (leftIsShared != right instanceof SharedSide) {
            return leftIsShared;
        }
        long leftExcess = left.input.estimatedRows(step) - right.input.estimatedRows(step);
        return (leftIsShared || step.mode() == Step.Mode.START) ? leftExcess > 0 : leftExcess < 0;
    }

    private Rows probe(JoinSide side, Rows rows, KeyedRows other, Step step) {
        return Rows.concat(new Pulled<>(rows::next), batch -> {
            step.touch(batch.size());
            Batch probes = side.withoutNullKeys(batch);
            return new Pairs(probes, other.find(probes.project(side.order.key())), side == left);
        });
    }
}
