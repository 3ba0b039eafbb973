package dev.freshet.flink.job;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.partition.Outlet;
import dev.freshet.flink.spec.JobFault;
import dev.freshet.flink.spec.JobSpec;
import dev.freshet.store.Store;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/** What the operators after the clock have in common. They send only to side outputs, one for each later stage. */
abstract class JobOperator<I> extends AbstractStreamOperator<Void> implements OneInputStreamOperator<I, Void> {
    final JobSpec spec;
    private transient @Nullable StoreUse use;
    private transient @Nullable TaskMemory memory;

    JobOperator(JobSpec spec) {
        this.spec = spec;
    }

    abstract void accept(I element);

    /** Every time up to this one is complete. The first is the job's start. */
    abstract void advance(long through);

    @Override
    public final void processElement(StreamRecord<I> element) {
        explaining(() -> accept(element.getValue()));
    }

    @Override
    public final void processWatermark(Watermark watermark) throws Exception {
        // The last of all says only that the job is ending.
        if (watermark.getTimestamp() < Long.MAX_VALUE) {
            explaining(() -> advance(watermark.getTimestamp()));
        }
        super.processWatermark(watermark);
    }

    @Override
    public void close() throws Exception {
        if (use != null) {
            use.close();
        }
        super.close();
    }

    final Store store() {
        if (use == null) {
            use = StoreUse.open(spec, getRuntimeContext()::registerUserCodeClassLoaderReleaseHookIfAbsent);
        }
        return use.store();
    }

    /** Which of the plan's subtasks this is. */
    final int subtask() {
        TaskInfo task = getRuntimeContext().getTaskInfo();
        if (task.getNumberOfParallelSubtasks() != spec.plan().parallelism()) {
            throw new JobFault(new FreshetException(
                            ErrorCode.FLINK_UNAVAILABLE,
                            "Flink runs " + task.getNumberOfParallelSubtasks() + " of its "
                                    + spec.plan().parallelism() + " subtasks")
                    .withHint("Add slots to the cluster, or lower the view's parallelism."));
        }
        return task.getIndexOfThisSubtask();
    }

    final Outlet outlet() {
        List<OutputTag<Parcel>> tags = IntStream.rangeClosed(0, spec.plan().lastStage())
                .mapToObj(Parcel::to)
                .toList();
        return (channel, subtask, time, batch) -> output.collect(
                tags.get(spec.plan().stageOf(channel)), new StreamRecord<>(Parcel.of(channel, subtask, time, batch)));
    }

    final TaskMemory memory() {
        if (memory == null) {
            memory = new TaskMemory(
                    getRuntimeContext().getTaskManagerRuntimeInfo(), spec.plan().parallelism());
        }
        return memory;
    }

    final Batch unpack(Parcel parcel) {
        Batch batch = parcel.batch();
        memory().received(batch.retainedBytes());
        return batch;
    }

    /** A failure that a restart would only repeat ends the job at once. */
    private static void explaining(Runnable work) {
        try {
            work.run();
        } catch (FreshetException failure) {
            boolean lasting = switch (failure.code().category()) {
                case UNAVAILABLE, NOT_FOUND, GONE, TOO_BUSY -> false;
                default -> true;
            };
            throw lasting ? new SuppressRestartsException(new JobFault(failure)) : failure;
        }
    }
}
