package dev.freshet.dataflow.reference;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.RowError;
import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.run.Contents;
import dev.freshet.dataflow.run.Input;
import dev.freshet.dataflow.trace.Spine;
import dev.freshet.dataflow.trace.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** A relation that changes at random, held both naively and in a spine for each of its keys. */
public final class Table implements Input {
    private final RandomValues values;
    private final Random random;
    private final Bag rows;
    private final Bag errors = new Bag(RowError.TYPES);
    private final List<Spine> spines;
    private Contents before;
    private Delta changes;

    public Table(RandomValues values, List<Type> types, List<List<Integer>> keys) {
        this.values = values;
        this.random = values.random();
        this.rows = new Bag(types);
        this.spines = keys.stream()
                .map(key -> new Spine(Trace.empty(RowOrder.of(types, key))))
                .toList();
        this.before = contents();
        this.changes = Delta.empty(spines.get(0).trace().order());
    }

    public Bag rows() {
        return rows;
    }

    Bag errors() {
        return errors;
    }

    public Contents contents() {
        return new Contents(spines.stream().map(Spine::trace).toList(), Run.of(Delta.ERROR_ORDER, errors.toBatch()));
    }

    /** Inserts up to so many rows, deletes and updates a share of the live ones, and may spend some time on merging. */
    public void change(int maxInserts) {
        before = contents();
        Bag change = new Bag(rows.types());
        double leavingShare = values.any(List.of(0.0, 0.0, 0.05, 0.05, 0.3, 0.3, 0.6, 1.0));
        rows.counts().forEach((row, copies) -> {
            if (random.nextDouble() < leavingShare) {
                change.add(row, leavingShare == 1 ? -copies : -1 - random.nextLong(copies));
                if (leavingShare < 1 && random.nextBoolean()) {
                    List<String> updated = new ArrayList<>(row);
                    int column = random.nextInt(row.size());
                    updated.set(column, values.next(rows.types().get(column)));
                    change.add(updated, 1);
                }
            }
        });
        for (int left = random.nextInt(maxInserts + 1); left > 0; left--) {
            change.add(rows.types().stream().map(values::next).toList(), values.any(List.of(1, 1, 1, 2, 3)));
        }
        rows.add(change);
        Batch batch = change.toBatch();
        for (Spine spine : spines) {
            spine.add(Run.of(spine.trace().order(), batch));
            spine.compact(random.nextInt(4) == 0 ? random.nextInt(2 * maxInserts + 1) : 0);
        }
        changes = new Delta(Run.of(changes.rows().order(), batch), changeErrors());
    }

    @Override
    public Delta changes() {
        return changes;
    }

    @Override
    public Trace before(List<Integer> key) {
        return before.arrangedBy(key);
    }

    @Override
    public Trace after(List<Integer> key) {
        return contents().arrangedBy(key);
    }

    /** Now and then the relation has an error of its own, for one step. */
    private Run changeErrors() {
        Bag change = new Bag(RowError.TYPES);
        errors.counts().forEach((error, copies) -> change.add(error, -copies));
        if (random.nextInt(30) == 0) {
            change.add(List.of(ErrorCode.OUT_OF_RANGE.wireName(), "bad upstream row", Bag.NULL, Bag.NULL, Bag.NULL), 1);
        }
        errors.add(change);
        return Run.of(Delta.ERROR_ORDER, change.toBatch());
    }
}
