package dev.freshet.launcher.faults;

import static org.awaitility.Awaitility.await;

import dev.freshet.launcher.harness.FreshetProcess;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Repeats a step on a thread of its own, until it is closed or the step fails. */
public final class Loop implements AutoCloseable {
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private final Future<?> steps;

    public Loop(Duration rest, Runnable step) {
        steps = thread.scheduleWithFixedDelay(step, 0, rest.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Passes on the failure of a step. */
    public static void check(List<Loop> loops) throws InterruptedException, ExecutionException {
        for (Loop loop : loops) {
            if (loop.steps.isDone() && !loop.steps.isCancelled()) {
                loop.steps.get();
            }
        }
    }

    /** Lets the step under way end. */
    @Override
    public void close() {
        thread.shutdown();
        await().atMost(FreshetProcess.PATIENCE).until(thread::isTerminated);
    }
}
