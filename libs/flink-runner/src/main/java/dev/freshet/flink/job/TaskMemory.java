package dev.freshet.flink.job;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.sort.Paging;
import dev.freshet.dataflow.operator.Supervisor;
import dev.freshet.store.spill.DiskPager;
import java.nio.file.Path;
import java.util.concurrent.CancellationException;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.runtime.taskmanager.TaskManagerRuntimeInfo;
import org.jspecify.annotations.Nullable;

/** Ends one task's step when it is cancelled, and before it takes the TaskManager's heap or disk. */
final class TaskMemory implements Supervisor {
    private static final long HALF_THE_HEAP = Runtime.getRuntime().maxMemory() / 2;

    /** Sorted rows this many times the size of all that a task has been given are taken for a mistake. */
    private static final int MOST_GROWTH = 8;

    /** Each job has its own classes, and so its own pager in each TaskManager. */
    private static @Nullable DiskPager installed;

    private final DiskPager pager;
    private long receivedBytes;

    TaskMemory(TaskManagerRuntimeInfo taskManager, int parallelism) {
        pager = install(taskManager, parallelism);
    }

    /** The job's rows may take its slots' part of half the heap. */
    private static synchronized DiskPager install(TaskManagerRuntimeInfo taskManager, int parallelism) {
        if (installed == null) {
            int slots = taskManager.getConfiguration().get(TaskManagerOptions.NUM_TASK_SLOTS);
            installed = new DiskPager(
                    HALF_THE_HEAP / slots * Math.min(slots, parallelism),
                    Path.of(taskManager.getTmpDirectories()[0]),
                    Long.MAX_VALUE);
            Paging.install(installed);
        }
        return installed;
    }

    void received(long bytes) {
        receivedBytes += bytes;
    }

    @Override
    public void check(long heldBytes) {
        check(heldBytes, 0);
    }

    @Override
    public void check(long heldBytes, long sortedBytes) {
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException();
        }
        long beyondHeap = sortedBytes - HALF_THE_HEAP;
        if (heldBytes > HALF_THE_HEAP
                || (beyondHeap > 0 && (beyondHeap > MOST_GROWTH * receivedBytes || pager.isNearlyFull()))) {
            throw new FreshetException(
                            ErrorCode.TOO_LARGE,
                            "one step needs more memory and local disk than a TaskManager can give it")
                    .withHint(
                            "Check the view for a missing join condition, or raise its parallelism or the TaskManagers' memory.");
        }
    }
}
