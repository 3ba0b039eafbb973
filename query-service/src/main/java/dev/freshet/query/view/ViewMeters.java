package dev.freshet.query.view;

import dev.freshet.model.catalog.View;
import dev.freshet.service.meters.Meters;
import dev.freshet.service.meters.Metric;
import dev.freshet.store.collection.TimedDelta;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** What a view's owner measures, under the view's present name. The meters last as long as the owner does. */
final class ViewMeters implements AutoCloseable {
    private final Meters.Scope scope;
    private String name = "";
    private volatile long heldBytes;

    ViewMeters(Meters meters, View view) {
        scope = meters.open();
        follow(view);
    }

    synchronized void follow(View view) {
        name = view.name().toString();
        Stream.of(Metric.VIEW_INPUT_UPDATES, Metric.VIEW_OUTPUT_UPDATES, Metric.VIEW_STEP, Metric.VIEW_FRESHNESS)
                .forEach(metric -> scope.declare(metric.of(name)));
        scope.watch(Metric.VIEW_MEMORY_BYTES.of(name), () -> (double) heldBytes);
        scope.retain("relation", Set.of(name));
    }

    synchronized void stepped(long inputUpdates, long nanos) {
        scope.add(Metric.VIEW_INPUT_UPDATES.of(name), inputUpdates);
        scope.record(Metric.VIEW_STEP.of(name), nanos, TimeUnit.NANOSECONDS);
    }

    void holding(long bytes) {
        heldBytes = bytes;
    }

    /** The first of the deltas has waited longest. */
    synchronized void committed(List<TimedDelta> deltas) {
        if (!deltas.isEmpty()) {
            scope.add(
                    Metric.VIEW_OUTPUT_UPDATES.of(name),
                    deltas.stream()
                            .mapToLong(timed -> timed.delta().updateCount())
                            .sum());
            scope.recordSince(Metric.VIEW_FRESHNESS.of(name), deltas.get(0).time());
        }
    }

    @Override
    public void close() {
        scope.close();
    }
}
