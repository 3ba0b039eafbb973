package dev.freshet.store.collection;

import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.sort.RunWriter;
import dev.freshet.columns.vector.Batch;
import dev.freshet.store.format.Section;
import dev.freshet.store.source.Snapshots;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Reads the deltas in {@code (after, through]} from a stored batch: what {@link DeltaCodec} wrote, or a snapshot's pieces.
 * Each frame's rows go into runs at once, so the batch need not fit in the heap.
 */
final class DeltaDecoder implements BatchDecoder<TimedDelta> {
    private final RowOrder order;
    private final long lastTime;
    private final long after;
    private final long through;
    private final RunsByTime rows;
    private final RunsByTime errors = new RunsByTime(Delta.ERROR_ORDER);
    private final List<Run> pieces = new ArrayList<>();
    private long updateCount;

    DeltaDecoder(RowOrder order, long lastTime, long after, long through) {
        this.order = order;
        this.lastTime = lastTime;
        this.after = after;
        this.through = through;
        this.rows = new RunsByTime(order);
    }

    @Override
    public void add(Section section) {
        for (Batch batch : section.batches()) {
            updateCount += batch.size();
            if (section.tag() != Snapshots.PIECE_TAG) {
                addStamped(batch, section.tag() == DeltaCodec.ROWS ? rows : errors);
            } else if (isWanted(lastTime)) {
                pieces.add(Run.of(order, batch));
            }
        }
    }

    @Override
    public long updateCount() {
        return updateCount;
    }

    @Override
    public List<TimedDelta> finish() {
        if (!pieces.isEmpty()) {
            return List.of(new TimedDelta(lastTime, Delta.of(Run.merge(order, pieces))));
        }
        Map<Long, Run> rowRuns = rows.finish();
        Map<Long, Run> errorRuns = errors.finish();
        Set<Long> times = new TreeSet<>(rowRuns.keySet());
        times.addAll(errorRuns.keySet());
        Delta none = Delta.empty(order);
        return times.stream()
                .map(time -> new TimedDelta(
                        time,
                        new Delta(
                                rowRuns.getOrDefault(time, none.rows()), errorRuns.getOrDefault(time, none.errors()))))
                .toList();
    }

    private void addStamped(Batch stamped, RunsByTime runs) {
        long[] ages = DeltaCodec.ages(stamped);
        Batch batch = DeltaCodec.withoutAges(stamped);
        for (int from = 0, to = 0; from < batch.size(); from = to) {
            while (to < batch.size() && ages[to] == ages[from]) {
                to++;
            }
            if (isWanted(lastTime - ages[from])) {
                runs.add(lastTime - ages[from], to - from == batch.size() ? batch : batch.copyRange(from, to));
            }
        }
    }

    private boolean isWanted(long time) {
        return time > after && time <= through;
    }

    /** A run for each time, from rows that come in order of time. */
    private static final class RunsByTime {
        private final RowOrder order;
        private final NavigableMap<Long, Run> runs = new TreeMap<>();
        private @Nullable RunWriter writer;
        private long time = Long.MIN_VALUE;

        RunsByTime(RowOrder order) {
            this.order = order;
        }

        void add(long rowsTime, Batch batch) {
            if (rowsTime < time) {
                throw new IllegalArgumentException("rows at " + rowsTime + " come after those at " + time);
            }
            if (writer == null || rowsTime > time) {
                finish();
                writer = new RunWriter(order);
                time = rowsTime;
            }
            writer.add(batch);
        }

        Map<Long, Run> finish() {
            if (writer != null) {
                runs.put(time, writer.finish());
            }
            return runs;
        }
    }
}
