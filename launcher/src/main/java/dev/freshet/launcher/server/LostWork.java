package dev.freshet.launcher.server;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.service.work.DroppedErrors;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import reactor.core.Disposable;
import reactor.core.scheduler.Schedulers;

/**
 * Watches for background work that runs out of memory. Reactor tells no subscriber of that, so the work would neither end
 * nor be tried again, and its source or view would stand still on a server that looks well.
 */
final class LostWork implements AutoCloseable {
    private static final String HOOK = LostWork.class.getName();

    /** These work for one client at a time, and no client's request may stop the server. */
    private static final List<String> REQUEST_THREADS = List.of("boundedElastic-", "read-", "feed-");

    private final Disposable dropped;

    LostWork(Consumer<FreshetException> onLoss) {
        // Made now, while there is memory for it.
        FreshetException loss = new FreshetException(
                        ErrorCode.TOO_LARGE, "Freshet ran out of memory, and stops rather than fall behind")
                .withHint("Give the server a larger heap, as with JAVA_OPTS=-Xmx8g.");
        BiConsumer<Thread, Throwable> watcher = (thread, failure) -> {
            if (failure instanceof OutOfMemoryError
                    && REQUEST_THREADS.stream().noneMatch(thread.getName()::startsWith)) {
                onLoss.accept(loss);
            }
        };
        Schedulers.onHandleError(HOOK, watcher);
        // What follows a worker's result runs on no scheduler of Reactor's.
        dropped = DroppedErrors.watch(failure -> watcher.accept(Thread.currentThread(), failure));
    }

    @Override
    public void close() {
        Schedulers.resetOnHandleError(HOOK);
        dropped.dispose();
    }
}
