package dev.freshet.store.spill;

import dev.freshet.columns.sort.Chunk;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The chunks whose rows are only on the heap, oldest first. Runs are shared freely and never closed, so a chunk counts
 * until the garbage collector finds it unreachable.
 */
final class Residents {
    private static final class Entry extends WeakReference<Chunk> {
        final long bytes;

        Entry(Chunk chunk, ReferenceQueue<Chunk> queue) {
            super(chunk, queue);
            bytes = chunk.retainedBytes();
        }
    }

    private final Set<Entry> entries = new LinkedHashSet<>();
    private final ReferenceQueue<Chunk> collected = new ReferenceQueue<>();
    private long bytes;

    synchronized void add(Chunk chunk) {
        entries.add(new Entry(chunk, collected));
        bytes += chunk.retainedBytes();
    }

    synchronized long bytes() {
        for (Reference<? extends Chunk> gone = collected.poll(); gone != null; gone = collected.poll()) {
            remove((Entry) gone);
        }
        return bytes;
    }

    /** Takes out the oldest chunk that has not been read since it last came up. Null if there is no chunk at all. */
    synchronized @Nullable Chunk takeCold() {
        for (int chances = entries.size(); !entries.isEmpty(); chances--) {
            Entry oldest = entries.iterator().next();
            Chunk chunk = oldest.get();
            if (chunk != null && chunk.takeUse() && chances > 0) {
                entries.remove(oldest);
                entries.add(oldest);
            } else {
                remove(oldest);
                if (chunk != null) {
                    return chunk;
                }
            }
        }
        return null;
    }

    private void remove(Entry entry) {
        if (entries.remove(entry)) {
            bytes -= entry.bytes;
        }
    }
}
