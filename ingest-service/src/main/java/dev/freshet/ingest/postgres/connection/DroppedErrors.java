package dev.freshet.ingest.postgres.connection;

import dev.freshet.ingest.jdbc.Causes;
import io.r2dbc.spi.R2dbcException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Hooks;

/**
 * When a change stream fails, r2dbc-postgresql subscribes to it once more with no handler for errors. Reactor would log
 * that copy of a failure, which the source's status already tells, as a fault with a stack trace. Only a hook for the
 * whole process can reach it.
 */
final class DroppedErrors {
    private static final Logger LOG = LoggerFactory.getLogger(DroppedErrors.class);

    private DroppedErrors() {}

    static void quietenDriver() {
        Hooks.onErrorDropped(dropped -> {
            if (Causes.include(dropped, R2dbcException.class)) {
                LOG.debug("A connection failed that nothing was waiting for", dropped);
            } else {
                LOG.error("Internal fault: an error reached no subscriber", dropped);
            }
        });
    }
}
