package dev.freshet.dataflow.partition;

import dev.freshet.columns.vector.Batch;

/** Takes a batch, which is not empty, to one subtask of the stage that reads a channel. */
@FunctionalInterface
public interface Outlet {
    void send(int channel, int subtask, long time, Batch batch);
}
