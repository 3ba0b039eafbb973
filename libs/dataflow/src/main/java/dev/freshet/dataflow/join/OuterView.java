package dev.freshet.dataflow.join;

import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.operator.Mapping;
import dev.freshet.dataflow.operator.Rows;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.operator.Wiring;
import dev.freshet.dataflow.plan.JoinKind;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** For a view: the changes of the pairs, if they show, and then those of each preserved side's rows that show alone. */
final class OuterView extends OuterJoin {
    private final Partners ofLeft;
    private final @Nullable Partners ofRight;

    OuterView(JoinKind kind, Pairing pairing, Wiring wiring) {
        super(kind, pairing);
        this.ofLeft = partners(left, right, wiring);
        this.ofRight = kind == JoinKind.FULL ? partners(right, left, wiring) : null;
    }

    @Override
    public Rows open(Step step) {
        JoinSide.Moment lefts = left.advance(step);
        JoinSide.Moment rights = right.advance(step);
        Partners.Round leftRound = ofLeft.begin(lefts, rights, step);
        Partners.Round rightRound =
                ofRight == null ? new Partners.Round(pairs -> {}, () -> Rows.NONE) : ofRight.begin(rights, lefts, step);
        Consumer<Batch> count = leftRound.pairs().andThen(rightRound.pairs());
        if (!kind.showsRight()) {
            step.drain(pairing.keysDecide() ? Rows.NONE : pairing.changes(lefts, rights, step), count);
            return leftRound.end().get();
        }
        return Batches.inTurn(List.of(
                () -> Mapping.over(
                        pairing.changes(lefts, rights, step),
                        (pairs, unused) -> {
                            count.accept(pairs);
                            return pairs;
                        },
                        step),
                () -> alone(left, leftRound.end().get(), step),
                () -> alone(right, rightRound.end().get(), step)));
    }

    private Partners partners(JoinSide own, JoinSide other, Wiring wiring) {
        boolean reportsMatched = kind == JoinKind.SEMI;
        return pairing.keysDecide()
                ? new KeyCounts(own, other, reportsMatched, wiring::keep)
                : new RowCounts(
                        own.order.types(), own == left ? 0 : other.order.types().size(), reportsMatched, wiring::keep);
    }
}
