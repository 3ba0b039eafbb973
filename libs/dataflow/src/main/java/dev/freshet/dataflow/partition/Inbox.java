package dev.freshet.dataflow.partition;

import dev.freshet.columns.sort.Run;
import dev.freshet.columns.sort.RunBuilder;
import dev.freshet.columns.vector.Batch;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** The batches of times that are not yet complete. */
final class Inbox {
    private final PartitionedPlan plan;
    private final NavigableMap<Long, Map<Integer, RunBuilder>> byTime = new TreeMap<>();
    private long taken = Long.MIN_VALUE;

    Inbox(PartitionedPlan plan) {
        this.plan = plan;
    }

    void add(int channel, long time, Batch batch) {
        if (time <= taken) {
            throw new IllegalStateException("a batch for " + time + " came after " + taken + " was complete");
        }
        byTime.computeIfAbsent(time, absent -> new HashMap<>())
                .computeIfAbsent(
                        channel,
                        absent -> new RunBuilder(plan.channels().get(channel).order()))
                .add(batch);
    }

    /** {@link Long#MAX_VALUE} if it is empty. */
    long firstTime() {
        return byTime.isEmpty() ? Long.MAX_VALUE : byTime.firstKey();
    }

    /** By channel, the sum of what came for a time. Nothing may be left of an earlier one. */
    Map<Long, Run> take(long time) {
        if (firstTime() < time) {
            throw new IllegalStateException("the batches for " + firstTime() + " were passed over");
        }
        taken = time;
        Map<Long, Run> sums = new HashMap<>();
        Objects.requireNonNullElse(byTime.remove(time), Map.<Integer, RunBuilder>of())
                .forEach((channel, rows) -> sums.put((long) channel, rows.build()));
        return sums;
    }
}
