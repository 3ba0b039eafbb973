package dev.freshet.dataflow.trace;

import dev.freshet.columns.vector.Batch;

/** Some of the rows that a lookup found, never none, each with its diff in the trace and the probe that found it. */
public final class Matches {
    private final Batch rows;
    private final int[] probes;

    Matches(Batch rows, int[] probes) {
        this.rows = rows;
        this.probes = probes;
    }

    public Batch rows() {
        return rows;
    }

    /** The position, among the probes, of the one that found a row. */
    public int probe(int row) {
        return probes[row];
    }
}
