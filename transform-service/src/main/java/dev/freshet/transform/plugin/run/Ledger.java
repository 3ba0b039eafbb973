package dev.freshet.transform.plugin.run;

import dev.freshet.columns.error.RowError;
import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.sort.RunBuilder;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.trace.Spine;
import dev.freshet.dataflow.trace.Trace;
import dev.freshet.service.work.Workers;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What each of a subsource's calls gave, by origin, and which calls are yet to be made. Each method that changes what
 * the subsource holds returns that change. One thread at a time uses it.
 */
final class Ledger {
    private static final RowOrder ERRORS = Origins.orderOf(RowError.TYPES);

    private final RowOrder stored;
    private final Origins origins;
    private final Spine rows;
    private final Spine errors = new Spine(Trace.empty(ERRORS));

    /** The calls that gave the errors, kept for the plugin's next version. */
    private final Spine failed;

    private final Spine owed;

    Ledger(RowOrder stored, List<Type> inputTypes) {
        this.stored = stored;
        origins = new Origins(inputTypes);
        rows = new Spine(Trace.empty(Origins.orderOf(stored.types())));
        failed = new Spine(Trace.empty(origins.order()));
        owed = new Spine(Trace.empty(origins.order()));
    }

    /**
     * Fills an empty ledger. Stored rows stay if their input does. All errors go, and their calls are made again.
     *
     * @param complete whether the collection is known to have come from just these inputs, so that a call of which it
     *     has nothing was made, and gave nothing
     */
    Delta restore(Delta held, Run inputs, boolean complete) {
        Run calls = origins.calls(inputs);
        Run byOrigin = held.rows().sortedBy(rows.trace().order());
        Run kept = select(byOrigin, Trace.of(calls), true);
        rows.add(kept);
        Run orphans = Run.merge(kept.order(), List.of(kept, byOrigin.negate()));
        // Rows with no input show that the inputs are not the same after all, as when an enum's label has been renamed.
        owed.add(
                complete && orphans.isEmpty()
                        ? select(calls, Trace.of(held.errors().sortedBy(ERRORS)), true)
                        : select(calls, Trace.of(kept), false));

        return new Delta(orphans.sortedBy(stored), held.errors().negate());
    }

    /** Owes a call for each input that comes, and takes back what was given for each that goes. */
    Delta follow(Run inputs) {
        Run calls = origins.calls(inputs);
        RunBuilder come = new RunBuilder(origins.order());
        RunBuilder going = new RunBuilder(Origins.orderOf(List.of(Type.UUID)));
        for (Batch batch : calls.batches()) {
            come.add(keep(batch, row -> batch.diff(row) > 0));
            going.add(keep(Origins.of(batch), row -> batch.diff(row) < 0));
        }
        Run gone = going.build();
        remove(owed, gone);
        owed.add(come.build());
        remove(failed, gone);
        return new Delta(
                remove(rows, gone).sortedBy(stored), remove(errors, gone).sortedBy(Delta.ERROR_ORDER));
    }

    /** Owes the calls that failed once more. */
    Delta retry() {
        owed.add(clear(failed).negate());
        return new Delta(Run.empty(stored), clear(errors).sortedBy(Delta.ERROR_ORDER));
    }

    /** Enters calls that were owed and have been made. */
    Delta enter(Results results) {
        owed.add(results.calls().negate());
        failed.add(results.failedCalls());
        Delta given = results.given();
        rows.add(given.rows().sortedBy(rows.trace().order()));
        errors.add(given.errors().sortedBy(ERRORS));
        return given;
    }

    Trace owed() {
        return owed.trace();
    }

    boolean hasFailures() {
        return failed.trace().scan().hasNext();
    }

    /** The memory that the output takes. If that is over the limit, rows that have been taken back are freed first. */
    long outputBytes(long limit) {
        if (rows.trace().retainedBytes() > limit) {
            rows.compact(Long.MAX_VALUE);
        }
        return rows.trace().retainedBytes();
    }

    /** Cancels what has been taken back. Returns whether there is more to do. */
    boolean compact(long budgetRows) {
        return Stream.of(rows, errors, failed, owed).anyMatch(spine -> spine.compact(budgetRows))
                || origins.compact(budgetRows);
    }

    /** Removes the rows of some origins, and returns that change. */
    private static Run remove(Spine spine, Run origins) {
        RunBuilder found = new RunBuilder(spine.trace().order());
        for (Batch probes : origins.batches()) {
            spine.trace()
                    .lookup(probes)
                    .forEachRemaining(matches -> found.add(matches.rows().negate()));
        }
        Run change = found.build();
        spine.add(change);
        return change;
    }

    private static Run clear(Spine spine) {
        Run change = Run.merge(spine.trace().order(), spine.trace().runs()).negate();
        spine.add(change);
        return change;
    }

    /** The rows whose origins are among another's, or those whose origins are not. */
    private static Run select(Run run, Trace other, boolean among) {
        RunBuilder selected = new RunBuilder(run.order());
        for (Batch batch : run.batches()) {
            Workers.checkCancelled();
            boolean[] found = new boolean[batch.size()];
            other.lookup(Origins.of(batch)).forEachRemaining(matches -> {
                for (int row = 0; row < matches.rows().size(); row++) {
                    found[matches.probe(row)] = true;
                }
            });
            selected.add(keep(batch, row -> found[row] == among));
        }
        return selected.build();
    }

    private static Batch keep(Batch batch, IntPredicate test) {
        int[] kept = IntStream.range(0, batch.size()).filter(test).toArray();
        return kept.length == batch.size() ? batch : batch.gather(kept, kept.length);
    }
}
