package dev.freshet.transform.plugin.load;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Runs code that may never return, on a bounded number of threads that can be left behind. */
final class Watchdog {
    private static final int MAX_THREADS = 4;

    private final ClassLoader loader;
    private final Duration patience;
    private final Semaphore threads = new Semaphore(MAX_THREADS);

    Watchdog(ClassLoader loader, Duration patience) {
        this.loader = loader;
        this.patience = patience;
    }

    /** @throws ExecutionException with what the code threw, or a {@link TimeoutException}, as its cause */
    <T> T call(Callable<T> code) throws ExecutionException {
        FutureTask<T> task = new FutureTask<>(code);
        try {
            if (!threads.tryAcquire(patience.toMillis(), TimeUnit.MILLISECONDS)) {
                throw new TimeoutException();
            }
            Thread thread = new Thread(
                    () -> {
                        task.run();
                        threads.release();
                    },
                    "plugin-setup");
            thread.setDaemon(true);
            thread.setContextClassLoader(loader);
            thread.start();
            return task.get(patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException late) {
            throw new ExecutionException(new TimeoutException("no answer in " + patience.toMillis() + " ms"));
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new ExecutionException(interrupted);
        } finally {
            task.cancel(true);
        }
    }

    static Throwable cause(ExecutionException failure) {
        return Objects.requireNonNull(failure.getCause());
    }
}
