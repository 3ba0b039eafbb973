package dev.freshet.dataflow.join;

import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.operator.Mapping;
import dev.freshet.dataflow.operator.Rows;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.plan.JoinKind;
import dev.freshet.dataflow.trace.Quota;
import java.util.List;

/** For a read: streams the left, and settles each batch of it before it looks at the next. */
final class OuterRead extends OuterJoin {
    /** How many times more rows each search for a first match may read than the one before. */
    private static final int QUOTA_GROWTH = 8;

    OuterRead(JoinKind kind, Pairing pairing) {
        super(kind, pairing);
    }

    @Override
    public Rows open(Step step) {
        if (kind == JoinKind.SEMI && looksLeftUp(step)) {
            return new KeyCounts(left, right, true, spine -> {})
                    .count(right.stream(step), left.advance(step).after(), step);
        }
        JoinSide.Moment rights = right.advance(step);
        if (!kind.showsRight()) {
            return search(left, left.stream(step), rights.after(), step);
        }
        if (kind == JoinKind.LEFT) {
            return leftJoin(left.stream(step), rights.after(), step);
        }
        JoinSide.Moment lefts = left.advance(step);
        return Batches.inTurn(List.of(
                () -> leftJoin(lefts.changes().get(), rights.after(), step),
                () -> alone(right, search(right, rights.changes().get(), lefts.after(), step), step)));
    }

    /** A few keys are sooner looked up in a large left side than it is scanned. */
    private boolean looksLeftUp(Step step) {
        return pairing.keysDecide()
                && left instanceof SharedSide
                && right.input.estimatedRows(step) < left.input.estimatedRows(step);
    }

    private Rows leftJoin(Rows lefts, KeyedRows rights, Step step) {
        return Batches.flatMap(ProbeStream.of(left, lefts, step), batch -> {
            Batch rows = left.keys().matchable(batch);
            boolean[] matched = new boolean[rows.size()];
            return Batches.inTurn(List.of(
                    () -> Mapping.over(
                            pairing.tagged(left, rows, rights, Quota.NONE, step),
                            (pairs, unused) -> {
                                Batches.mark(pairs, matched);
                                return Batches.untag(pairs);
                            },
                            step),
                    () -> alone(left, Batches.rowsOf(Batches.select(rows, matched, false)), step),
                    () -> rows == batch ? Rows.NONE : alone(left, unmatchable(left, batch), step)));
        });
    }

    /** Of some rows, for a semi join those that have a partner, and otherwise those that have none. */
    private Rows search(JoinSide side, Rows rows, KeyedRows other, Step step) {
        return Batches.flatMap(
                ProbeStream.of(side, rows, step),
                batch -> Batches.inTurn(List.of(
                        () -> search(side, side.keys().matchable(batch), other, 1, step),
                        () -> kind == JoinKind.SEMI ? Rows.NONE : unmatchable(side, batch))));
    }

    /** Tries each row's first few candidates, and then more of them only for the rows that are still in doubt. */
    private Rows search(JoinSide side, Batch rows, KeyedRows other, long candidates, Step step) {
        if (rows.isEmpty()) {
            return Rows.NONE;
        }
        boolean[] matched = new boolean[rows.size()];
        boolean[] inDoubt = new boolean[rows.size()];
        Quota quota = new Quota(candidates, row -> inDoubt[row] = true);
        step.drain(pairing.tagged(side, rows, other, quota, step), pairs -> Batches.mark(pairs, matched));
        boolean[] shown = new boolean[rows.size()];
        for (int row = 0; row < shown.length; row++) {
            inDoubt[row] &= !matched[row];
            shown[row] = !inDoubt[row] && matched[row] == (kind == JoinKind.SEMI);
        }
        return Batches.inTurn(List.of(
                () -> Batches.rowsOf(Batches.select(rows, shown, true)),
                () -> search(side, Batches.select(rows, inDoubt, true), other, candidates * QUOTA_GROWTH, step)));
    }

    private static Rows unmatchable(JoinSide side, Batch rows) {
        return Batches.rowsOf(Batches.select(rows, side.keys().unmatchable(rows), true));
    }
}
