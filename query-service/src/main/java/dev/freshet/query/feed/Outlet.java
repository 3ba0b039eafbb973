package dev.freshet.query.feed;

import java.util.concurrent.Executor;

/** One client's connection. Its tasks run one at a time, and only they write to it. */
public interface Outlet extends Executor {
    /** Sends bytes after all earlier ones, without changing them. Runs {@code taken} as a task once the network has them. */
    void write(byte[] bytes, Runnable taken);
}
