package dev.freshet.dataflow.trace;

import dev.freshet.columns.sort.Chunk;
import dev.freshet.columns.sort.Pager;
import dev.freshet.columns.sort.Paging;

/** Spills every chunk at once, and counts the reads. Each is reported as large, which sets off what guards against thrashing. */
public final class EagerPager implements Pager, AutoCloseable {
    private long reads;

    public EagerPager() {
        Paging.install(this);
    }

    @Override
    public void admit(Chunk chunk) {
        chunk.spill(
                (rows, summaryBytes) -> () -> {
                    reads++;
                    Paging.noteRead(16 << 20);
                    return rows;
                },
                true);
    }

    public long readsOf(Runnable work) {
        long before = reads;
        work.run();
        return reads - before;
    }

    @Override
    public void close() {
        Paging.uninstall(this);
    }
}
