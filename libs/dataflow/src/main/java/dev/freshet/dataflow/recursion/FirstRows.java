package dev.freshet.dataflow.recursion;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.sort.RunBuilder;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.trace.Spine;
import dev.freshet.dataflow.trace.TraceCursor;
import java.util.List;
import java.util.stream.IntStream;

/** UNION admits a row once, in the first round that derives it, and there in the first of its spellings. */
final class FirstRows implements Admission {
    private final RowOrder order;
    private final int roundColumn;
    private final List<Integer> valueColumns;

    /** By value and then round, how often each row is derived. */
    private final Spine derivations;

    private final Spine admitted;

    /** Rows to look at again in a later round, because their first derivation has moved. Their diffs mean nothing. */
    private final Rounds doubts;

    FirstRows(Spine derivations, Spine admitted) {
        this.order = derivations.trace().order();
        this.roundColumn = order.types().size() - 1;
        this.valueColumns = IntStream.range(0, roundColumn).boxed().toList();
        this.derivations = derivations;
        this.admitted = admitted;
        this.doubts = new Rounds(order);
    }

    @Override
    public long nextDoubt() {
        return doubts.first();
    }

    @Override
    public Run settle(long round, Run derived, Step step) {
        derivations.add(derived);
        RunBuilder touched = new RunBuilder(order);
        doubts.take(round).batches().forEach(touched::add);
        derived.batches().forEach(batch -> touched.add(Batch.inserting(batch.columns(), batch.size())));

        TraceCursor derivation = derivations.trace().cursor();
        TraceCursor admission = admitted.trace().cursor();
        RunBuilder changes = new RunBuilder(order);
        Batch previous = null;
        for (Batch batch : touched.build().batches()) {
            Batch values = batch.project(valueColumns);
            BatchBuilder changed = new BatchBuilder(order.types(), batch.size());
            BatchBuilder later = new BatchBuilder(order.types(), 0);
            for (int row = 0; row < batch.size(); row++) {
                Batch before = row > 0 ? batch : previous;
                if (before == null
                        || order.compareKeys(roundColumn, before, row > 0 ? row - 1 : before.size() - 1, batch, row)
                                != 0) {
                    derivation.seek(values, row);
                    admission.seek(values, row);
                    settleValue(round, derivation, admission, changed, later);
                }
            }
            previous = batch;
            changes.add(changed.build());
            doubts.add(later.build());
        }
        step.touch(derivation.visitedRows() + admission.visitedRows());
        Run change = changes.build();
        admitted.add(change);
        return change;
    }

    /** Earlier rounds are final. Later ones may still lose their derivations, so they are only asked to look. */
    private void settleValue(
            long round, TraceCursor derivation, TraceCursor admission, BatchBuilder changed, BatchBuilder later) {
        boolean derivedAtAll = derivation.next();
        long first = derivedAtAll ? roundOf(derivation) : Long.MAX_VALUE;
        if (first == round) {
            changed.append(derivation.batch(), derivation.row(), 1);
        } else if (derivedAtAll && first > round) {
            later.append(derivation.batch(), derivation.row(), 1);
        }
        while (admission.next()) {
            if (roundOf(admission) == round) {
                changed.append(admission.batch(), admission.row(), -1);
            } else if (roundOf(admission) > round) {
                later.append(admission.batch(), admission.row(), 1);
            }
        }
    }

    private long roundOf(TraceCursor cursor) {
        return ((LongColumn) cursor.batch().column(roundColumn)).get(cursor.row());
    }
}
