package dev.freshet.dataflow.operator;

/** Whoever runs a plan. It is asked between batches, and throws to end the work. */
@FunctionalInterface
public interface Supervisor {
    Supervisor NONE = heldBytes -> {};

    /** Is told roughly how much heap the step at hand has gathered so far. */
    void check(long heldBytes);

    /** Hears of each batch that a scan or a seek takes from a relation. */
    default void scanned(long relation, long rows) {}
}
