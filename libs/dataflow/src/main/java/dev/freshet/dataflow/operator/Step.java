package dev.freshet.dataflow.operator;

import dev.freshet.columns.error.RowError;
import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.sort.RunBuilder;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.dataflow.expression.Outcome;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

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

    private record Holding(
            LongSupplier bytes,
            LongSupplier sortedBytes,
            @Nullable Profile holder) {}

    private final Mode mode;
    private final long time;
    private final Relations relations;
    private final Supervisor supervisor;
    private final RunBuilder errors = new RunBuilder(Delta.ERROR_ORDER);
    private final List<Holding> holdings =
            new ArrayList<>(List.of(new Holding(errors::retainedBytes, errors::sortedBytes, null)));
    private final Map<Operator, Run> sharedOutputs = new HashMap<>();
    private long touchedRows;
    private long weighedAtRows;
    private long heldBytes;
    private long sortedBytes;
    private @Nullable Profile working;

    public Step(Mode mode, long time, Relations relations, Supervisor supervisor) {
        this.mode = mode;
        this.time = time;
        this.relations = relations;
        this.supervisor = supervisor;
    }

    public Mode mode() {
        return mode;
    }

    /** In microseconds since 1970. */
    public long time() {
        return time;
    }

    public Relations relations() {
        return relations;
    }

    /** Adds a batch of errors to the output's; in a read, throws the first of them. */
    public void fail(Batch newErrors) {
        if (mode == Mode.READ && !newErrors.isEmpty()) {
            throw RowError.read(newErrors, 0).toException();
        }
        errors.add(newErrors);
    }

    /** Adds copies of one error, or with a negative count takes them back. */
    public void fail(RowError error, long copies) {
        if (copies != 0) {
            BatchBuilder batch = new BatchBuilder(RowError.TYPES, 1);
            error.appendTo(batch, copies);
            fail(batch.build());
        }
    }

    /** Notes the errors, and gives the rows. */
    public Batch accept(Outcome outcome) {
        fail(outcome.errors());
        return outcome.rows();
    }

    /** How the output's errors change. It ends the step. */
    public Run errors() {
        return errors.build();
    }

    /** Hands every batch to a consumer. */
    public void drain(Rows rows, Consumer<Batch> consumer) {
        for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
            touch(batch.size());
            consumer.accept(batch);
        }
    }

    /** All the rows, sorted and consolidated. */
    public Run collect(Rows rows, RowOrder order) {
        RunBuilder run = newRun(order);
        drain(rows, run::add);
        return run.build();
    }

    /** A builder whose size counts against the step's memory. */
    public RunBuilder newRun(RowOrder order) {
        RunBuilder run = new RunBuilder(order);
        hold(run::retainedBytes, run::sortedBytes);
        return run;
    }

    /** Counts something that grows with the input against the step's memory, until the step ends. */
    public void hold(LongSupplier bytes) {
        hold(bytes, () -> 0);
    }

    /** As {@link #hold(LongSupplier)}, for something of which a part is in runs, and so can leave the heap. */
    public void hold(LongSupplier bytes, LongSupplier sortedPart) {
        holdings.add(new Holding(bytes, sortedPart, working));
    }

    /** Counts a batch's worth of work, and gives the supervisor a chance to stop it. */
    public void touch(long rows) {
        touchedRows += rows;
        // Weighing costs something for each holding, so the rows since the last time must pay for it.
        if (touchedRows - weighedAtRows > Batch.TARGET_ROWS / 4 + holdings.size()) {
            weighedAtRows = touchedRows;
            sortedBytes = holdings.stream()
                    .mapToLong(holding -> holding.sortedBytes().getAsLong())
                    .sum();
            heldBytes = holdings.stream()
                            .mapToLong(holding -> holding.bytes().getAsLong())
                            .sum()
                    - sortedBytes;
        }
        supervisor.check(heldBytes, sortedBytes);
    }

    void scanned(long relation, long rows) {
        supervisor.scanned(relation, rows);
        touch(rows);
    }

    /** The rows that operators have read from their inputs and from traces. */
    public long touchedRows() {
        return touchedRows;
    }

    /** Tells each operator's profile how much it has gathered. */
    public void account() {
        Map<Profile, Long> sums = new HashMap<>();
        for (Holding holding : holdings) {
            if (holding.holder() != null) {
                sums.merge(holding.holder(), holding.bytes().getAsLong(), Long::sum);
            }
        }
        sums.forEach(Profile::gathered);
    }

    /** Notes whose holdings the next ones are, and returns whose they were. */
    @Nullable
    Profile workFor(@Nullable Profile operator) {
        Profile previous = working;
        working = operator;
        return previous;
    }

    /** An operator's output, which is computed for its first consumer and kept for the others. */
    Run once(Operator operator, Supplier<Run> compute) {
        // Computing one may compute another, which computeIfAbsent forbids.
        Run output = sharedOutputs.get(operator);
        if (output == null) {
            output = compute.get();
            sharedOutputs.put(operator, output);
        }
        return output;
    }

    /** A step within this one, under the same supervisor. Its errors and work are its own until they are passed on. */
    public Step inner(Mode innerMode, Relations innerRelations) {
        return new Step(innerMode, time, innerRelations, new Supervisor() {
            @Override
            public void check(long innerBytes) {
                check(innerBytes, 0);
            }

            @Override
            public void check(long innerBytes, long innerSortedBytes) {
                supervisor.check(heldBytes + innerBytes, sortedBytes + innerSortedBytes);
            }
        });
    }
}
