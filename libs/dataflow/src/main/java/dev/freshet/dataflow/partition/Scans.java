package dev.freshet.dataflow.partition;

import dev.freshet.columns.sort.Delta;
import dev.freshet.dataflow.operator.Supervisor;
import java.util.List;
import java.util.Map;

/** One subtask of stage 0. It keeps no state, so any subtask may be given any part of any change, in any order. */
public final class Scans {
    private final Sender sender;
    private final List<FragmentFlow> flows;

    public Scans(PartitionedPlan plan, int subtask, Supervisor supervisor, Outlet outlet) {
        sender = new Sender(subtask, plan.parallelism(), outlet);
        flows = plan.in(0).stream()
                .map(fragment -> new FragmentFlow(plan, fragment, sender, supervisor))
                .toList();
        flows.forEach(flow -> flow.start(Map.of(), 0));
    }

    /** Takes a part of a stored relation's change, or at the start of its contents. */
    public void accept(long relation, long time, Delta part) {
        sender.sendErrors(time, part.errors());
        for (FragmentFlow flow : flows) {
            if (flow.inputs().contains(relation) && !part.rows().isEmpty()) {
                flow.step(Map.of(relation, part.rows()), time);
            }
        }
    }
}
