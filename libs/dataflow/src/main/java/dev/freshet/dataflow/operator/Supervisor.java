package dev.freshet.dataflow.operator;

/** Whoever runs a plan. It is asked between batches, and throws to end the work. */
@FunctionalInterface
public interface Supervisor {
    Supervisor NONE = heldBytes -> {};

    /** Is told roughly how much heap the step at hand has gathered so far. */
    void check(long heldBytes);

    /** As {@link #check(long)}, where the step has also gathered sorted rows, which can leave the heap. */
    default void check(long heldBytes, long sortedBytes) {
        check(heldBytes + sortedBytes);
    }

    /** Hears of each batch that a scan or a seek takes from a relation. */
    default void scanned(long relation, long rows) {}
}
