package dev.freshet.dataflow.function;

import dev.freshet.columns.type.Type;

/** Which types convert to which. */
public final class Casts {
    private Casts() {}

    /** Whether the cast changes neither the stored values nor their order. */
    public static boolean relabels(Type from, Type to) {
        return to.equals(from) || to.equals(from.unconstrained());
    }
}
