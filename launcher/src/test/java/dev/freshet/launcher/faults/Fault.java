package dev.freshet.launcher.faults;

import java.time.Duration;
import java.util.List;
import java.util.Locale;

/**
 * One thing that goes wrong for a while.
 *
 * @param delay from the start of its round
 */
record Fault(Kind kind, Target target, Duration delay) {
    enum Kind {
        /** SIGKILL, and a new start. */
        KILL,
        /** An orderly stop, and a new start. */
        RESTART,
        /** SIGSTOP, for longer than a lease. */
        PAUSE,
        /** Its connections are closed, and new ones refused. */
        CUT,
        /** Its connections hold their bytes back for longer than a lease, and then deliver them. */
        STALL,
        /** Its connections carry nothing for longer than a lease, and are then closed. */
        PARTITION,
        /** The upstream's replication slot is dropped. */
        LOSE_SLOT;

        boolean outlastsLease() {
            return this == PAUSE || this == STALL || this == PARTITION;
        }

        boolean endsProcess() {
            return this == KILL || this == RESTART;
        }
    }

    enum Target {
        INGEST,
        TRANSFORM,
        QUERY,
        CATALOG,
        GATEWAY,
        STORE,
        UPSTREAM;

        static final List<Target> SERVICES = List.of(INGEST, TRANSFORM, QUERY, CATALOG, GATEWAY);

        int replicas() {
            return SERVICES.contains(this) ? 2 : 1;
        }

        String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
