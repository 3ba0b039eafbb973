package dev.freshet.service.work;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.error.OutOfHeap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import reactor.core.publisher.Mono;

/** Threads for computations, which must stay off event loops. Both the threads and their queue are bounded. */
public final class Workers implements AutoCloseable {
    private static final int IDLE_SECONDS = 60;

    private final String name;
    private final ThreadPoolExecutor executor;

    public Workers(String name, int threads, int queueLength) {
        this.name = name;
        CustomizableThreadFactory factory = new CustomizableThreadFactory(name + "-");
        factory.setDaemon(true);
        executor = new ThreadPoolExecutor(
                threads, threads, IDLE_SECONDS, TimeUnit.SECONDS, new LinkedBlockingQueue<>(queueLength), factory);
        executor.allowCoreThreadTimeOut(true);
    }

    /** What a long computation calls between batches, so that it ends soon after its subscriber has left. */
    public static void checkCancelled() {
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException();
        }
    }

    public String name() {
        return name;
    }

    public int waitingCount() {
        return executor.getQueue().size();
    }

    /** Runs a computation for each subscriber. Fails with {@code TOO_BUSY} if the queue is full. */
    public <T> Mono<T> call(Supplier<T> computation) {
        return Mono.create(sink -> {
            FutureTask<T> task = new FutureTask<>(computation::get) {
                // A cancelled task never gets this far, so its failure is not reported to a subscriber that has left.
                @Override
                protected void set(T value) {
                    super.set(value);
                    if (!isCancelled()) {
                        sink.success(value);
                    }
                }

                @Override
                protected void setException(Throwable failure) {
                    super.setException(failure);
                    if (!isCancelled()) {
                        sink.error(
                                failure instanceof OutOfMemoryError
                                        ? OutOfHeap.failure("the " + name + " work", failure)
                                        : failure);
                    }
                }
            };
            sink.onCancel(() -> task.cancel(true));
            try {
                executor.execute(task);
            } catch (RejectedExecutionException full) {
                sink.error(new FreshetException(ErrorCode.TOO_BUSY, "too much " + name + " work is waiting"));
            }
        });
    }

    public Mono<Void> run(Runnable computation) {
        return call(() -> {
                    computation.run();
                    return true;
                })
                .then();
    }

    @Override
    public void close() {
        executor.shutdownNow();
    }
}
