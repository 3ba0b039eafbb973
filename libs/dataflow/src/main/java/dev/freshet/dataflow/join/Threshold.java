package dev.freshet.dataflow.join;

import dev.freshet.columns.order.ValueOrder;
import dev.freshet.columns.sort.KeyBound;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.operator.Chain;
import dev.freshet.dataflow.operator.Mapping;
import dev.freshet.dataflow.operator.Operator;
import dev.freshet.dataflow.operator.Rows;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.operator.Wiring;
import dev.freshet.dataflow.plan.JoinKind;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.trace.Spine;
import dev.freshet.dataflow.trace.Trace;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A view's semi or anti join on {@code column <= value}, where the other side is one row with that value. The rows are
 * kept in the column's order, so when the value moves only those that it passes are read.
 */
final class Threshold implements Operator {
    private final Operator rows;
    private final Operator values;
    private final RowOrder order;
    private final RowOrder valueOrder;
    private final boolean showsWithin;
    private final Spine spine;
    /** Absent while the value is NULL, which no row is within. */
    private @Nullable Batch limit;

    private Threshold(Plan.Join join, int column, int value, Wiring wiring) {
        this.rows = wiring.compile(join.left());
        this.values = wiring.compile(join.right());
        this.order = RowOrder.of(join.left().types(), List.of(column));
        this.valueOrder = RowOrder.of(join.right().types(), List.of(value));
        this.showsWithin = join.kind() == JoinKind.SEMI;
        this.spine = new Spine(Trace.empty(order));
        wiring.keep(spine);
        wiring.note("threshold");
    }

    static Optional<Operator> compile(Plan.Join join, Wiring wiring) {
        return columns(join).map(columns -> new Threshold(join, columns.compared(), columns.limit(), wiring));
    }

    /** Each is counted within its own side. */
    record Columns(int compared, int limit) {}

    /** Empty for any other kind of join. */
    static Optional<Columns> columns(Plan.Join join) {
        int width = join.left().types().size();
        return !join.kind().showsRight()
                        && join.leftKeys().isEmpty()
                        && Chain.of(join.right()).source() instanceof Plan.Reduce reduce
                        && reduce.groupColumns().isEmpty()
                        && join.condition() instanceof Expression.Call test
                        && test.name().equals("<=")
                        && Expressions.withoutRelabeling(test.arguments().get(0)) instanceof Expression.ColumnRef column
                        && Expressions.withoutRelabeling(test.arguments().get(1)) instanceof Expression.ColumnRef value
                        && column.index() < width
                        && value.index() >= width
                ? Optional.of(new Columns(column.index(), value.index() - width))
                : Optional.empty();
    }

    @Override
    public Rows open(Step step) {
        Batch old = limit;
        Run moves = step.collect(values.open(step), valueOrder);
        if (!moves.isEmpty()) {
            limit = added(moves);
        }
        Rows passed = passed(spine.trace(), old, limit, step);
        Run changes = step.collect(rows.open(step), order);
        spine.add(changes);
        Batch now = limit;
        Run shown;
        if (now == null) {
            shown = showsWithin ? Run.empty(order) : changes;
        } else {
            // NULLs sort last, past any value.
            shown = showsWithin
                    ? changes.slice(KeyBound.NONE, new KeyBound(now, true))
                    : changes.slice(new KeyBound(now, false), KeyBound.NONE);
        }
        return Batches.inTurn(List.of(() -> passed, () -> Rows.of(shown)));
    }

    @Override
    public long estimatedRows(Step step) {
        return rows.estimatedRows(step);
    }

    private @Nullable Batch added(Run moves) {
        for (Batch batch : moves.batches()) {
            Batch value = batch.project(valueOrder.key());
            for (int row = 0; row < value.size(); row++) {
                if (value.diff(row) > 0 && !value.column(0).isNull(row)) {
                    return value.copyRange(row, row + 1);
                }
            }
        }
        return null;
    }

    /** How the output changes for the rows that lie between two limits. */
    private Rows passed(Trace kept, @Nullable Batch from, @Nullable Batch to, Step step) {
        boolean rises = from == null
                || (to != null
                        && ValueOrder.of(valueOrder.types().get(valueOrder.key().get(0)))
                                        .compare(from.column(0), 0, to.column(0), 0)
                                < 0);
        Batch lower = rises ? from : to;
        Batch upper = rises ? to : from;
        if (upper == null) {
            return Rows.NONE;
        }
        Rows between = Rows.of(
                kept.scan(lower == null ? KeyBound.NONE : new KeyBound(lower, false), new KeyBound(upper, true)));
        return Mapping.over(
                between,
                (batch, unused) -> {
                    step.touch(batch.size());
                    return rises == showsWithin ? batch : batch.negate();
                },
                step);
    }
}
