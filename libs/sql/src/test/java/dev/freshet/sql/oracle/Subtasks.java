package dev.freshet.sql.oracle;

import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.operator.Supervisor;
import dev.freshet.dataflow.partition.Gathering;
import dev.freshet.dataflow.partition.Outlet;
import dev.freshet.dataflow.partition.PartitionedPlan;
import dev.freshet.dataflow.partition.Scans;
import dev.freshet.dataflow.partition.Stage;
import dev.freshet.sql.planner.PlannedQuery;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;

/** Runs a partitioned plan in one thread. Changes are dealt out at random, and batches arrive in any order. */
final class Subtasks {
    private record Sent(int channel, int subtask, long time, Batch batch) {}

    private final PartitionedPlan plan;
    private final Random random = new Random(1);
    private final List<Scans> scans = new ArrayList<>();
    private final Map<Integer, List<Stage>> stages = new TreeMap<>();
    private final Map<Integer, List<Sent>> sent = new HashMap<>();
    private final Gathering gathering;

    Subtasks(PlannedQuery query, int parallelism) {
        plan = copy(PartitionedPlan.of(query.plan(), RowOrder.of(query.plan().types(), query.key()), parallelism));
        gathering = new Gathering(plan);
        for (int subtask = 0; subtask < parallelism; subtask++) {
            scans.add(new Scans(plan, subtask, Supervisor.NONE, outletOf(0)));
            for (int stage = 1; stage < plan.lastStage(); stage++) {
                stages.computeIfAbsent(stage, absent -> new ArrayList<>())
                        .add(new Stage(plan, stage, subtask, Supervisor.NONE, outletOf(stage)));
            }
        }
    }

    /** A row and its retraction seldom reach the same subtask. */
    void read(long relation, long time, Delta change) {
        if (!plan.relations().contains(relation)) {
            return;
        }
        RowOrder order = change.rows().order();
        anyScans().accept(relation, time, new Delta(Run.empty(order), change.errors()));
        for (Batch batch : change.rows().batches()) {
            int middle = random.nextInt(batch.size() + 1);
            anyScans().accept(relation, time, Delta.of(Run.of(order, batch.copyRange(0, middle))));
            anyScans().accept(relation, time, Delta.of(Run.of(order, batch.copyRange(middle, batch.size()))));
        }
    }

    NavigableMap<Long, Delta> advance(long through) {
        stages.forEach((stage, subtasks) -> {
            arrivals(stage).forEach(each -> subtasks.get(each.subtask).accept(each.channel, each.time, each.batch));
            subtasks.forEach(subtask -> subtask.advance(through));
        });
        arrivals(plan.lastStage()).forEach(each -> gathering.accept(each.channel, each.time, each.batch));
        return gathering.take(through);
    }

    long wakeTime() {
        return gathering.wakeTime();
    }

    long retainedBytes(int subtask) {
        return stages.values().stream()
                .mapToLong(stage -> stage.get(subtask).retainedBytes())
                .sum();
    }

    private Scans anyScans() {
        return scans.get(random.nextInt(scans.size()));
    }

    private Outlet outletOf(int stage) {
        Set<Integer> receivers = plan.receiversOf(stage);
        return (channel, subtask, time, batch) -> {
            int receiver = plan.stageOf(channel);
            if (receiver <= stage || !receivers.contains(receiver)) {
                throw new AssertionError("stage " + stage + " has no way to stage " + receiver);
            }
            sent.computeIfAbsent(receiver, absent -> new ArrayList<>()).add(new Sent(channel, subtask, time, batch));
        };
    }

    private List<Sent> arrivals(int stage) {
        List<Sent> arrivals = Objects.requireNonNullElseGet(sent.remove(stage), ArrayList::new);
        Collections.shuffle(arrivals, random);
        return arrivals;
    }

    private static PartitionedPlan copy(PartitionedPlan plan) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
                out.writeObject(plan);
            }
            return (PartitionedPlan) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        } catch (IOException | ClassNotFoundException failure) {
            throw new AssertionError(failure);
        }
    }
}
