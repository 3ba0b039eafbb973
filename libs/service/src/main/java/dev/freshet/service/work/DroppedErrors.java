package dev.freshet.service.work;

import io.r2dbc.spi.R2dbcException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.Disposable;
import reactor.core.publisher.Hooks;

/** Logs the errors that reach no subscriber. Reactor has one hook for those, for the whole process. */
public final class DroppedErrors {
    private static final Logger LOG = LoggerFactory.getLogger(DroppedErrors.class);
    private static final int MOST_CAUSES = 16;
    private static final List<Consumer<Throwable>> WATCHERS = new CopyOnWriteArrayList<>();

    static {
        Hooks.onErrorDropped(dropped -> {
            WATCHERS.forEach(watcher -> watcher.accept(dropped));
            log(dropped);
        });
    }

    private DroppedErrors() {}

    /** Takes over from Reactor's own logging. */
    public static void install() {
        // Loading the class has done it, and only once.
    }

    /** The watcher is called on the thread that dropped an error. */
    public static Disposable watch(Consumer<Throwable> watcher) {
        WATCHERS.add(watcher);
        return () -> WATCHERS.remove(watcher);
    }

    /**
     * When a change stream fails, r2dbc-postgresql subscribes to it once more with no handler for errors. That is only a copy
     * of a failure which the source's status already tells. Nor does a store's connection matter once its caller has left.
     */
    private static void log(Throwable dropped) {
        if (Stream.iterate(dropped, Objects::nonNull, Throwable::getCause)
                .limit(MOST_CAUSES)
                .anyMatch(R2dbcException.class::isInstance)) {
            LOG.debug("A connection failed that nothing was waiting for", dropped);
        } else {
            LOG.error("Internal fault: an error reached no subscriber", dropped);
        }
    }
}
