package dev.freshet.dataflow.window;

import dev.freshet.dataflow.operator.Step;

/** Counts the work on one stretch after another, and the memory that the current one takes, against a step's budget. */
final class Effort {
    private final Step step;
    private long stretchBytes;

    Effort(Step step) {
        this.step = step;
        step.hold(() -> stretchBytes);
    }

    /** Forgets the memory of the stretches so far. */
    void release() {
        stretchBytes = 0;
    }

    void spend(long rows, long bytes) {
        stretchBytes += bytes;
        step.touch(rows);
    }
}
