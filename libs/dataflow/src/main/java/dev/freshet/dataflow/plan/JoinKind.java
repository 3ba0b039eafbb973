package dev.freshet.dataflow.plan;

/** What a join gives. */
public enum JoinKind {
    /** The left row's columns and then the right row's, for each pair. */
    INNER,
    /** The pairs, and beside NULLs each left row that is in none. */
    LEFT,
    /** The pairs, and beside NULLs each row of either side that is in none. */
    FULL,
    /** Each left row that is in a pair. */
    SEMI,
    /** Each left row that is in no pair. */
    ANTI;

    public boolean showsRight() {
        return this != SEMI && this != ANTI;
    }
}
