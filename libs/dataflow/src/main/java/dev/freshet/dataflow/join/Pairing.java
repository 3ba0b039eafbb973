package dev.freshet.dataflow.join;

import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.expression.Selector;
import dev.freshet.dataflow.operator.Mapping;
import dev.freshet.dataflow.operator.Rows;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.trace.Quota;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the pairs of two sides: the rows whose keys are equal and for which the condition is true. */
final class Pairing {
    final JoinSide left;
    final JoinSide right;
    private final @Nullable Selector condition;

    Pairing(JoinSide left, JoinSide right, JoinCondition condition) {
        this.left = left;
        this.right = right;
        this.condition = condition.onPairs().isEmpty() ? null : Selector.of(Expressions.allOf(condition.onPairs()));
    }

    /** Whether every two matchable rows with equal keys are a pair. */
    boolean keysDecide() {
        return condition == null;
    }

    /** How the pairs change in a view's step. */
    Rows changes(JoinSide.Moment lefts, JoinSide.Moment rights, Step step) {
        if (step.mode() == Step.Mode.START) {
            return probesLeftFirst(step)
                    ? probe(right, rights.changes().get(), lefts.after(), step)
                    : probe(left, lefts.changes().get(), rights.after(), step);
        }
        return Batches.inTurn(List.of(
                () -> probe(left, lefts.changes().get(), rights.before(), step),
                () -> probe(right, rights.changes().get(), lefts.after(), step)));
    }

    /** The pairs of some rows of one side with the other side. */
    Rows probe(JoinSide side, Rows rows, KeyedRows other, Step step) {
        Rows tagged = Batches.flatMap(
                ProbeStream.of(side, rows, step),
                batch -> tagged(side, side.keys().matchable(batch), other, Quota.NONE, step));
        return Mapping.over(tagged, (pairs, unused) -> Batches.untag(pairs), step);
    }

    /** The pairs of some matchable rows, each tagged with the position of its row among them. */
    Rows tagged(JoinSide side, Batch rows, KeyedRows other, Quota quota, Step step) {
        step.touch(rows.size());
        Rows pairs = new Pairs(rows, other.find(side.keys().probes(rows), quota), side == left);
        Selector test = condition;
        return test == null
                ? pairs
                : Mapping.over(
                        pairs,
                        (batch, unused) -> {
                            step.touch(batch.size());
                            return step.accept(test.filter(batch));
                        },
                        step);
    }

    /**
     * In a first step a shared side is probed, to spare its scan; else the side with the narrower band; else the larger,
     * unless a read would have to arrange it first.
     */
    boolean probesLeftFirst(Step step) {
        if (readiness(left) != readiness(right)) {
            return readiness(left) > readiness(right);
        }
        long leftRows = left.input.estimatedRows(step);
        long rightRows = right.input.estimatedRows(step);
        if (bounds(left) != bounds(right) && Math.min(leftRows, rightRows) > BandFinder.FEW_ROWS) {
            return bounds(left) > bounds(right);
        }
        return (left instanceof SharedSide || step.mode() == Step.Mode.START)
                ? leftRows > rightRows
                : leftRows < rightRows;
    }

    private static int readiness(JoinSide side) {
        if (side instanceof SharedSide shared) {
            return shared.isStored() ? 2 : 1;
        }
        return 0;
    }

    private static int bounds(JoinSide side) {
        Band band = side.role.band();
        return band == null ? 0 : band.bounds();
    }
}
