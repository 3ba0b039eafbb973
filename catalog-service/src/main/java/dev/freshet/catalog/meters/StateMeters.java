package dev.freshet.catalog.meters;

import dev.freshet.service.meters.Meters;
import dev.freshet.service.meters.Metric;
import dev.freshet.store.Store;
import java.time.Duration;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;

/**
 * Reads the state of sources and relations from the store, so that lag and failures show even when no process is left
 * to work on them. While the store is away it shows only that, and not figures that have stopped.
 */
public final class StateMeters implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StateMeters.class);
    private static final Duration PAUSE = Duration.ofSeconds(5);
    private static final Duration TIMEOUT = Duration.ofSeconds(20);

    private final Meters.Scope scope;
    private final Disposable reading;

    public StateMeters(Meters meters, Store store) {
        scope = meters.open();
        reading = StateReading.take(store)
                .timeout(TIMEOUT)
                .doOnError(failure -> LOG.debug("Cannot read the state of sources and relations", failure))
                .onErrorReturn(Map.of(Metric.STORE_UP.of(), 0.0))
                .doOnNext(scope::replace)
                .then(Mono.delay(PAUSE))
                .repeat()
                .subscribe();
    }

    @Override
    public void close() {
        reading.dispose();
        scope.close();
    }
}
