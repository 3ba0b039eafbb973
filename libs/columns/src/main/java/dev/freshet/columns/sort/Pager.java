package dev.freshet.columns.sort;

import dev.freshet.columns.vector.Batch;

/** Keeps the chunks of a process within a budget, by having the cold ones {@link Chunk#spill}. Any thread may call it. */
public interface Pager {
    /** Leaves every chunk on the heap. */
    Pager NONE = chunk -> {};

    /** Hears of a new chunk. It may first make room on the caller's thread, and throws if there is none. */
    void admit(Chunk chunk);

    /** Rows that have left the heap. Their space is free once the page is unreachable. */
    interface Page {
        Batch read();
    }

    /** Makes pages. */
    interface Writer {
        /** The chunk goes on taking {@code summaryBytes} of heap for as long as the page lives. */
        Page write(Batch rows, long summaryBytes);
    }
}
