package dev.freshet.transform.source;

import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.trace.Trace;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.transform.mirror.MirrorRows;
import dev.freshet.transform.subsource.Projection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A mirror that has started, and its subsources. One thread at a time uses it. */
final class Table {
    /** A subsource that has not started: its rows at an earlier boundary, once they are computed, and its changes since. */
    private record Fill(Background.Job<Delta> job, Uncommitted changes) {}

    private final Mirror mirror;
    private final MirrorRows rows;
    private final Uncommitted changes;
    private final Map<Long, Projection> projections = new HashMap<>();
    private final Map<Long, Fill> fills = new HashMap<>();

    Table(Mirror mirror, Run contents) {
        this.mirror = mirror;
        rows = new MirrorRows(mirror, contents);
        changes = new Uncommitted(contents.order());
    }

    /** Takes on a subsource whose collection already matches the mirror's. */
    void resume(Subsource subsource) {
        projections.put(subsource.id(), new Projection(mirror, subsource));
    }

    /** Forgets the subsources that are not wanted, and begins to fill the new ones. No change may be uncommitted. */
    void export(List<Subsource> wanted, Background background) {
        Set<Long> dropped = new HashSet<>(projections.keySet());
        for (Subsource subsource : wanted) {
            if (!dropped.remove(subsource.id())) {
                fill(subsource, background);
            }
        }
        dropped.forEach(this::forget);
    }

    void apply(Batch operations) {
        changes.add(Delta.of(rows.apply(operations)));
    }

    /** Moves the uncommitted changes into a step, with those that follow from them. */
    void seal(Step step) {
        Delta change = changes.take();
        step.change(mirror.id(), change);
        projections.forEach((id, projection) -> {
            Delta delta = projection.apply(change.rows().batches().iterator());
            Fill fill = fills.get(id);
            if (fill == null) {
                step.change(id, delta);
            } else {
                fill.changes().add(delta);
            }
        });
    }

    boolean hasFinishedFill() {
        return fills.values().stream().anyMatch(fill -> fill.job().result().isPresent());
    }

    /** Starts the subsources whose fills have finished. No change may be uncommitted. */
    void startFilled(Step step) {
        fills.forEach((id, fill) -> fill.job().result().ifPresent(contents -> {
            fill.changes().add(contents);
            step.start(id, fill.changes().take());
        }));
        fills.keySet().removeAll(step.starting());
    }

    long retainedBytes() {
        return rows.trace().retainedBytes();
    }

    void close() {
        Set.copyOf(fills.keySet()).forEach(this::forget);
    }

    private void fill(Subsource subsource, Background background) {
        resume(subsource);
        Trace contents = rows.trace();
        Projection own = new Projection(mirror, subsource);
        Background.Job<Delta> job = background.start(background.workers().call(() -> own.apply(contents.scan())));
        fills.put(subsource.id(), new Fill(job, new Uncommitted(own.order())));
    }

    private void forget(long subsourceId) {
        projections.remove(subsourceId);
        Fill fill = fills.remove(subsourceId);
        if (fill != null) {
            fill.job().cancel();
        }
    }
}
