package dev.freshet.dataflow.operator;

import dev.freshet.dataflow.trace.Trace;
import java.util.List;

/** The stored relations, as the operators see them during one step. Before a first step they are empty. */
public interface Relations {
    Trace changes(long relation);

    Trace before(long relation, List<Integer> key);

    Trace after(long relation, List<Integer> key);
}
