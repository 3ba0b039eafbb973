package dev.freshet.dataflow.partition;

import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.LongColumn;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** Adds up what all subtasks send, to the deltas that one dataflow of the whole plan would give. */
public final class Gathering {
    private final Inbox inbox;
    private final Delta none;

    /** How many fragments wake at each time. */
    private final NavigableMap<Long, Long> wakeTimes = new TreeMap<>();

    public Gathering(PartitionedPlan plan) {
        inbox = new Inbox(plan);
        none = Delta.empty(plan.channels().get(Channel.ROWS).order());
    }

    public void accept(int channel, long time, Batch batch) {
        inbox.add(channel, time, batch);
    }

    /** By time, the deltas that are not empty, up to a time that is complete. */
    public NavigableMap<Long, Delta> take(long through) {
        NavigableMap<Long, Delta> deltas = new TreeMap<>();
        for (long time = inbox.firstTime(); time <= through; time = inbox.firstTime()) {
            Map<Long, Run> sums = inbox.take(time);
            Delta delta = new Delta(
                    sums.getOrDefault((long) Channel.ROWS, none.rows()),
                    sums.getOrDefault((long) Channel.ERRORS, none.errors()));
            if (!delta.isEmpty()) {
                deltas.put(time, delta);
            }
            Optional.ofNullable(sums.get((long) Channel.WAKE_TIMES))
                    .ifPresent(moves -> moves.batches().forEach(this::moveWakeTimes));
        }
        return deltas;
    }

    /** As {@link Dataflow#wakeTime()}, after the times that have been taken. */
    public long wakeTime() {
        return wakeTimes.isEmpty() ? Long.MAX_VALUE : wakeTimes.firstKey();
    }

    private void moveWakeTimes(Batch moves) {
        for (int row = 0; row < moves.size(); row++) {
            long time = ((LongColumn) moves.column(0)).get(row);
            if (wakeTimes.merge(time, moves.diff(row), Long::sum) == 0) {
                wakeTimes.remove(time);
            }
        }
    }
}
