package dev.freshet.dataflow.operator;

import dev.freshet.columns.error.RowError;
import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.sort.RunBuilder;
import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.expression.Outcome;
import java.util.function.Consumer;

/** What the operators share while they handle one time: the inputs, and the errors and work so far. */
public final class Step {
    /** What a step is for. */
    public enum Mode {
        /** The only step of a read. Nothing is kept, no diff is negative, and an error ends it. */
        READ,
        /** A view's first step, in which the changes are the whole contents. */
        START,
        /** Any later step of a view. */
        CHANGE
    }

    private final Mode mode;
    private final Relations relations;
    private final Runnable checkCancelled;
    private final RunBuilder errors = new RunBuilder(Delta.ERROR_ORDER);
    private long touchedRows;

    /** @param checkCancelled is called between batches, and throws to end the step */
    public Step(Mode mode, Relations relations, Runnable checkCancelled) {
        this.mode = mode;
        this.relations = relations;
        this.checkCancelled = checkCancelled;
    }

    /** Adds a batch of errors to the output's; in a read, throws the first of them. */
    public void fail(Batch newErrors) {
        if (mode == Mode.READ && !newErrors.isEmpty()) {
            throw RowError.read(newErrors, 0).toException();
        }
        errors.add(newErrors);
    }

    /** How the output's errors change. It ends the step. */
    public Run errors() {
        return errors.build();
    }

    /** The rows that operators have read from their inputs and from traces. */
    public long touchedRows() {
        return touchedRows;
    }

    /** Hands every batch to a consumer. */
    public void drain(Rows rows, Consumer<Batch> consumer) {
        for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
            touch(batch.size());
            consumer.accept(batch);
        }
    }

    Mode mode() {
        return mode;
    }

    Relations relations() {
        return relations;
    }

    /** Counts a batch's worth of work, and gives the caller a chance to stop. */
    void touch(long rows) {
        touchedRows += rows;
        checkCancelled.run();
    }

    /** Notes the errors, and gives the rows. */
    Batch accept(Outcome outcome) {
        fail(outcome.errors());
        return outcome.rows();
    }
}
