package dev.freshet.query.view;

import dev.freshet.model.catalog.View;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.util.HashMap;
import java.util.Map;

/** The timer of each view's steps. Its generations overlap and share it, so it goes with the last of them. */
final class StepTimers {
    private final MeterRegistry meters;
    private final Map<Meter.Id, Integer> users = new HashMap<>();

    StepTimers(MeterRegistry meters) {
        this.meters = meters;
    }

    /** One owner's use of a timer. */
    final class Steps implements AutoCloseable {
        private volatile Timer timer;
        private boolean closed;

        private Steps(View view) {
            timer = acquire(view);
        }

        Timer timer() {
            return timer;
        }

        /** Moves to the timer of the view's present name. */
        synchronized void follow(View view) {
            if (!closed) {
                Timer former = timer;
                timer = acquire(view);
                release(former);
            }
        }

        @Override
        public synchronized void close() {
            closed = true;
            release(timer);
        }
    }

    Steps of(View view) {
        return new Steps(view);
    }

    private synchronized Timer acquire(View view) {
        Timer timer = Timer.builder("freshet.view.step")
                .description("Computing how a view changes at one time")
                .tag("view", view.name().toString())
                .register(meters);
        users.merge(timer.getId(), 1, Integer::sum);
        return timer;
    }

    private synchronized void release(Timer timer) {
        if (users.merge(timer.getId(), -1, Integer::sum) == 0) {
            users.remove(timer.getId());
            meters.remove(timer);
        }
    }
}
