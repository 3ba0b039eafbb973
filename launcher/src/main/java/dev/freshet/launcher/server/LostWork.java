package dev.freshet.launcher.server;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.service.work.DroppedErrors;
import java.util.List;
import java.util.function.Consumer;
import reactor.core.Disposable;
import reactor.core.scheduler.Schedulers;

/**
 * Watches for background work that runs out of memory. Reactor tells no subscriber of that, so the work would neither end
 * nor be tried again, and its source or view would stand still on a server that looks well.
 */
final class LostWork implements AutoCloseable {
    private static final String HOOK = LostWork.class.getName();

    /** The workers of sources and views. What follows their results runs on no scheduler of Reactor's. */
    private static final List<String> BACKGROUND_THREADS = List.of("transform-", "view-", "replica-");

    private final Disposable dropped;

    LostWork(Consumer<FreshetException> onLoss) {
        // Made now, while there is memory for it.
        FreshetException loss = new FreshetException(
                        ErrorCode.TOO_LARGE, "Freshet ran out of memory, and stops rather than fall behind")
                .withHint("Give the server a larger heap, as with JAVA_OPTS=-Xmx8g.");
        Schedulers.onHandleError(HOOK, (thread, failure) -> {
            // The catalog answers requests on those threads, and only that request is lost.
            if (failure instanceof OutOfMemoryError && !thread.getName().startsWith("boundedElastic")) {
                onLoss.accept(loss);
            }
        });
        dropped = DroppedErrors.watch(failure -> {
            if (failure instanceof OutOfMemoryError
                    && BACKGROUND_THREADS.stream()
                            .anyMatch(Thread.currentThread().getName()::startsWith)) {
                onLoss.accept(loss);
            }
        });
    }

    @Override
    public void close() {
        Schedulers.resetOnHandleError(HOOK);
        dropped.dispose();
    }
}
