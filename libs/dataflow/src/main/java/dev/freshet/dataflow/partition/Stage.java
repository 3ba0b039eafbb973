package dev.freshet.dataflow.partition;

import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.operator.Supervisor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** One subtask of a stage after the first, with its share of the operators' state. It is used from one thread at a time. */
public final class Stage {
    private record Member(FragmentFlow flow, Inbox inbox) {
        long nextTime() {
            return Math.min(inbox.firstTime(), flow.dataflow().wakeTime());
        }
    }

    private final List<Member> members = new ArrayList<>();
    private final Map<Long, Inbox> inboxes = new HashMap<>();
    private boolean started;

    public Stage(PartitionedPlan plan, int stage, int subtask, Supervisor supervisor, Outlet outlet) {
        Sender sender = new Sender(subtask, plan.parallelism(), outlet);
        for (Fragment fragment : plan.in(stage)) {
            if (subtask == 0 || !fragment.single()) {
                Member member = new Member(new FragmentFlow(plan, fragment, sender, supervisor), new Inbox(plan));
                members.add(member);
                member.flow().inputs().forEach(channel -> inboxes.put(channel, member.inbox()));
            }
        }
    }

    public void accept(int channel, long time, Batch batch) {
        Objects.requireNonNull(inboxes.get((long) channel), "no fragment here reads the channel")
                .add(channel, time, batch);
    }

    /** Steps through every time up to one that is complete, and sends what comes of them. The first call starts it. */
    public void advance(long through) {
        for (Member member : members) {
            if (!started) {
                member.flow().start(member.inbox().take(through), through);
            }
            for (long time = member.nextTime(); time <= through; time = member.nextTime()) {
                member.flow().step(member.inbox().take(time), time);
            }
        }
        started = true;
    }

    /** As {@link Dataflow#compact}. */
    public boolean compact(long budgetRows) {
        return members.stream().anyMatch(member -> member.flow().dataflow().compact(budgetRows));
    }

    public long retainedBytes() {
        return members.stream()
                .mapToLong(member -> member.flow().dataflow().retainedBytes())
                .sum();
    }
}
