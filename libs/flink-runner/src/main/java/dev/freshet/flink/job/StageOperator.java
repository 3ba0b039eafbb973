package dev.freshet.flink.job;

import static java.util.Objects.requireNonNull;

import dev.freshet.dataflow.partition.Stage;
import dev.freshet.flink.spec.JobSpec;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** One subtask of a stage. Its gauge {@code stateBytes} tells how much of the view's state it holds. */
final class StageOperator extends JobOperator<Parcel> {
    private static final long IDLE_MILLIS = 2_000;
    private static final long IDLE_BUDGET_ROWS = 250_000;

    private final int number;
    private transient @Nullable Stage stage;
    private transient volatile long stateBytes;
    private transient boolean busy;
    private transient boolean tidy;

    StageOperator(JobSpec spec, int number) {
        super(spec);
        this.number = number;
    }

    @Override
    public void open() throws Exception {
        super.open();
        stage = new Stage(spec.plan(), number, subtask(), memory(), outlet());
        getMetricGroup().gauge("stateBytes", () -> stateBytes);
        // Flink runs timers on the task's own thread.
        Future<?> unused =
                getProcessingTimeService().scheduleWithFixedDelay(now -> tidyIfIdle(), IDLE_MILLIS, IDLE_MILLIS);
    }

    @Override
    void accept(Parcel parcel) {
        requireNonNull(stage).accept(parcel.channel(), parcel.time(), unpack(parcel));
    }

    @Override
    void advance(long through) {
        requireNonNull(stage).advance(through);
        stateBytes = stage.retainedBytes();
        busy = true;
        tidy = false;
    }

    private void tidyIfIdle() {
        if (!busy && !tidy) {
            tidy = !requireNonNull(stage).compact(IDLE_BUDGET_ROWS);
            stateBytes = stage.retainedBytes();
        }
        busy = false;
    }
}
