package dev.freshet.flink.job;

import static java.util.Objects.requireNonNull;

import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.dataflow.partition.Gathering;
import dev.freshet.flink.spec.JobSpec;
import dev.freshet.model.catalog.View;
import dev.freshet.store.Store;
import dev.freshet.store.collection.TimedDelta;
import dev.freshet.store.database.ConflictException;
import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.store.timeline.Frontiers;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/** The view's one writer. It commits each round whole, in one statement. */
final class CommitOperator extends JobOperator<Parcel> {
    private transient @Nullable Gathering gathering;

    /** What the stored view lacks of the job's answer, if another version wrote it. It goes out with the next commit. */
    private transient @Nullable Delta correction;

    /** Where the next commit begins, or 0 before the start. */
    private transient long upper;

    CommitOperator(JobSpec spec) {
        super(spec);
    }

    @Override
    public void open() throws Exception {
        super.open();
        gathering = new Gathering(spec.plan());
    }

    @Override
    void accept(Parcel parcel) {
        requireNonNull(gathering).accept(parcel.channel(), parcel.time(), unpack(parcel));
    }

    @Override
    void advance(long through) {
        NavigableMap<Long, Delta> deltas = requireNonNull(gathering).take(through);
        if (upper == 0) {
            start(through, deltas.values(), gathering.wakeTime());
        } else {
            commit(through, deltas, gathering.wakeTime());
        }
        upper = through + 1;
    }

    private void start(long time, Collection<Delta> parts, long wakeTime) {
        Store store = store();
        Frontiers frontiers = requireNonNull(store.timeline().fresh().block());
        CollectionFrontier own = frontiers
                .collection(spec.viewId())
                .orElseThrow(() -> new ConflictException("the view has been dropped"));
        View view = requireNonNull(store.catalog().at(frontiers.catalogTime()).block())
                .get(View.class, spec.viewId());
        RowOrder order = RowOrder.of(requireNonNull(spec.types().get(view.id())), view.key());
        Delta answer = Delta.merge(order, List.copyOf(parts));
        if (!view.types().equals(order.types())) {
            throw new ConflictException("the view's types have changed");
        } else if (!own.started()) {
            store.collections()
                    .startView(spec.lease(), view.id(), time, answer, wakeTime)
                    .block();
        } else if (own.upper() <= time) {
            throw new ConflictException("an earlier attempt has started the view at an earlier time");
        } else {
            Delta stored = Delta.merge(
                    order,
                    requireNonNull(store.collections().contents(view, time).block()));
            correction = Delta.merge(order, List.of(answer, stored.negate()));
        }
        store.jobs().reportLoaded(spec.lease(), view.id(), true).block();
    }

    private void commit(long through, NavigableMap<Long, Delta> deltas, long wakeTime) {
        if (correction != null && !correction.isEmpty()) {
            RowOrder order = correction.rows().order();
            // The view is held up at both of these times, so nobody has read it there.
            deltas.merge(
                    deltas.isEmpty() ? through : deltas.firstKey(),
                    correction,
                    (change, lacking) -> Delta.merge(order, List.of(change, lacking)));
        }
        correction = null;
        List<TimedDelta> timed = deltas.entrySet().stream()
                .map(entry -> new TimedDelta(entry.getKey(), entry.getValue()))
                .toList();
        store().collections()
                .commitView(spec.lease(), spec.viewId(), upper, timed, through + 1, wakeTime)
                .block();
    }
}
