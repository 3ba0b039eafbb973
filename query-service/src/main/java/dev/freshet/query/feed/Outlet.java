package dev.freshet.query.feed;

import java.util.List;
import java.util.concurrent.Executor;

/** One client's connection. */
public interface Outlet {
    /** Runs tasks one at a time, and only they may write. Many outlets share a loop. */
    Executor loop();

    /**
     * Sends bytes after all earlier ones, without changing them. Returns whether the network took them at once. If not,
     * {@code taken} runs as a task once it has.
     */
    boolean write(List<byte[]> bytes, Runnable taken);
}
