package dev.freshet.dataflow.partition;

import dev.freshet.dataflow.plan.Plan;
import java.io.Serializable;
import java.util.List;

/**
 * A part of a plan that needs no row of another subtask.
 *
 * @param stage in stage 0 its plan reads stored relations, and in any other it reads channels
 * @param single whether only subtask 0 runs it
 */
public record Fragment(int stage, boolean single, Plan plan, List<Exchange> exchanges) implements Serializable {
    public Fragment {
        exchanges = List.copyOf(exchanges);
    }

    /** Which subtasks get a row. */
    public enum Route {
        /** The one that the hash of its key picks. */
        HASH,
        ALL,
        FIRST,
        /** The sender's own. */
        SAME
    }

    /** Where its output goes. The key is empty unless the route is a hash. */
    public record Exchange(int channel, Route route, List<Integer> key) implements Serializable {
        public Exchange {
            key = List.copyOf(key);
        }
    }
}
