package dev.freshet.dataflow.partition;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.dataflow.operator.Circuit;
import dev.freshet.dataflow.plan.Plan;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** A plan that has been cut into fragments. It is sent to those who run it, so that all have the same, and never stored. */
public record PartitionedPlan(int parallelism, List<Fragment> fragments, List<Channel> channels)
        implements Serializable {
    public PartitionedPlan {
        fragments = List.copyOf(fragments);
        channels = List.copyOf(channels);
    }

    /**
     * Cuts a view's plan, whose answer is to be sorted as {@code order} says.
     *
     * @throws FreshetException if it is recursive
     */
    public static PartitionedPlan of(Plan plan, RowOrder order, int parallelism) {
        return new Partitioner().partition(plan, order, parallelism);
    }

    /** The number of the {@link Gathering}, after every stage. */
    public int lastStage() {
        return stageOf(Channel.ROWS);
    }

    public int stageOf(int channel) {
        return channels.get(channel).stage();
    }

    /** The stored relations that it reads. */
    public Set<Long> relations() {
        Set<Long> relations = new TreeSet<>();
        in(0).forEach(fragment -> relations.addAll(Circuit.relations(fragment.plan())));
        return relations;
    }

    /** The stages that must hear how far a stage has got. They include the next, so that time reaches one with no input. */
    public Set<Integer> receiversOf(int stage) {
        Set<Integer> receivers = new TreeSet<>(List.of(stage + 1, lastStage()));
        in(stage)
                .forEach(fragment ->
                        fragment.exchanges().forEach(exchange -> receivers.add(stageOf(exchange.channel()))));
        return receivers;
    }

    List<Fragment> in(int stage) {
        return fragments.stream().filter(fragment -> fragment.stage() == stage).toList();
    }
}
