package dev.freshet.dataflow.join;

import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.operator.Mapping;
import dev.freshet.dataflow.operator.Operator;
import dev.freshet.dataflow.operator.Rows;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.plan.JoinKind;
import java.util.List;

/** A join whose output depends on which rows have a partner: every kind but the inner. */
abstract sealed class OuterJoin implements Operator permits OuterView, OuterRead {
    final JoinKind kind;
    final Pairing pairing;
    final JoinSide left;
    final JoinSide right;

    OuterJoin(JoinKind kind, Pairing pairing) {
        this.kind = kind;
        this.pairing = pairing;
        this.left = pairing.left;
        this.right = pairing.right;
    }

    @Override
    public final long estimatedRows(Step step) {
        long rows = left.input.estimatedRows(step);
        return kind == JoinKind.FULL ? Math.max(rows, right.input.estimatedRows(step)) : rows;
    }

    /** Rows of one side in the output's columns: beside NULLs, if it shows both sides. */
    final Rows alone(JoinSide side, Rows rows, Step step) {
        if (!kind.showsRight()) {
            return rows;
        }
        List<Type> before = side == right ? left.order.types() : List.of();
        List<Type> after = side == left ? right.order.types() : List.of();
        return Mapping.over(rows, (batch, unused) -> Batches.pad(before, batch, after), step);
    }
}
