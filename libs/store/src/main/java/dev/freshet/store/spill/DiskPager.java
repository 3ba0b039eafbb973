package dev.freshet.store.spill;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Policy;
import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.sort.Chunk;
import dev.freshet.columns.sort.Pager;
import dev.freshet.columns.sort.Paging;
import dev.freshet.columns.vector.Batch;
import dev.freshet.store.format.Frame;
import dev.freshet.store.format.Section;
import dev.freshet.store.spill.SpillFile.Slot;
import java.io.IOException;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps three things within one budget: chunks that are only on the heap, a cache of those that have come back from disk,
 * and the summaries of those that are on disk. Whoever makes or reads a chunk first makes room for it, so no thread can
 * outrun the disk. Until the budget is reached it touches no file and starts no thread.
 */
public final class DiskPager implements Pager {
    private static final Logger LOG = LoggerFactory.getLogger(DiskPager.class);

    /** The summary of a smaller chunk would save little. */
    private static final int LEAST_PAGED_BYTES = 4096;

    /** Started with the first page. */
    private static final class Cleaning {
        static final Cleaner CLEANER = Cleaner.create();
    }

    private final long budgetBytes;
    private final Path folder;
    private final SpillFile file;
    private final Residents residents = new Residents();
    private final Cache<Slot, Batch> cache;
    private final Policy.Eviction<Slot, Batch> eviction;
    private final Reclaimer reclaimer;
    private final AtomicLong summaryBytes = new AtomicLong();
    private final AtomicLong writtenBytes = new AtomicLong();
    private final AtomicLong readBytes = new AtomicLong();

    /** @param limitBytes the most that its file in {@code folder} may take */
    public DiskPager(long budgetBytes, Path folder, long limitBytes) {
        this.budgetBytes = budgetBytes;
        this.folder = folder;
        this.file = new SpillFile(folder, limitBytes);
        this.reclaimer = new Reclaimer(file::usedBytes);
        this.cache = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(cacheCapacity())
                .weigher((Slot slot, Batch rows) -> (int) Math.min(Integer.MAX_VALUE, rows.retainedBytes()))
                .build();
        this.eviction = cache.policy().eviction().orElseThrow();
    }

    @Override
    public void admit(Chunk chunk) {
        if (chunk.retainedBytes() < LEAST_PAGED_BYTES) {
            return;
        }
        try {
            makeRoom(chunk.retainedBytes());
        } catch (FreshetException full) {
            // What was read can be read again, and what has been dropped may not have been noticed yet.
            cache.invalidateAll();
            reclaimer.awaitReclaim();
            makeRoom(chunk.retainedBytes());
        }
        residents.add(chunk);
    }

    public long budgetBytes() {
        return budgetBytes;
    }

    /** How much of the budget is taken. */
    public long heapBytes() {
        return residents.bytes() + eviction.weightedSize().orElse(0) + summaryBytes.get();
    }

    public long diskBytes() {
        return file.usedBytes();
    }

    /** The limit, or what the disk was last seen to have room for if that is less. */
    public long diskCapacityBytes() {
        return file.capacityBytes();
    }

    public long writtenBytes() {
        return writtenBytes.get();
    }

    public long readBytes() {
        return readBytes.get();
    }

    /** Whether so little disk is left that it should be kept for relations, and not spent on one computation. */
    public boolean isNearlyFull() {
        if (isPastMark()) {
            reclaimer.reclaimIfDue();
        }
        return isPastMark();
    }

    private boolean isPastMark() {
        return file.usedBytes() > file.capacityBytes() * 0.8;
    }

    /** New chunks keep a quarter, as they are the likeliest to be read or merged away soon. */
    private long cacheCapacity() {
        return Math.max(0, budgetBytes - summaryBytes.get()) / 4 * 3;
    }

    private void makeRoom(long bytes) {
        while (heapBytes() + bytes > budgetBytes) {
            if (summaryBytes.get() > budgetBytes) {
                throw new FreshetException(
                                ErrorCode.TOO_LARGE,
                                "the keys of the rows on local disk have filled the memory budget of "
                                        + (budgetBytes >> 20) + " MB")
                        .withHint("Raise --memory-budget, or give the server a larger heap, as with JAVA_OPTS=-Xmx8g.");
            }
            Chunk cold = residents.takeCold();
            if (cold == null) {
                return;
            }
            try {
                // Filters take heap for each row, so they are the first thing to go without.
                cold.spill(this::write, summaryBytes.get() < budgetBytes / 4);
            } catch (RuntimeException | Error failure) {
                residents.add(cold);
                throw failure;
            }
        }
    }

    private Page write(Batch rows, long summary) {
        byte[] frame = Frame.encodePlain(List.of(new Section(0, List.of(rows))));
        Slot slot = place(frame);
        writtenBytes.addAndGet(frame.length);
        summaryBytes.addAndGet(summary);
        eviction.setMaximum(cacheCapacity());
        Page page = new DiskPage(slot);
        Cleaning.CLEANER.register(page, () -> release(slot, summary));
        return page;
    }

    private Slot place(byte[] frame) {
        String hint =
                "Free some space, raise --spill-limit or --memory-budget, or name another folder with --spill-dir.";
        try {
            Slot slot = file.write(frame);
            if (slot == null) {
                throw new FreshetException(
                                ErrorCode.TOO_LARGE,
                                "the rows need more than the memory budget of " + (budgetBytes >> 20) + " MB and the "
                                        + (file.capacityBytes() >> 20) + " MB of local disk in " + folder)
                        .withHint(hint);
            }
            return slot;
        } catch (IOException failure) {
            throw new FreshetException(
                            ErrorCode.TOO_LARGE,
                            "rows beyond the memory budget of " + (budgetBytes >> 20) + " MB cannot be written to "
                                    + folder + ": " + failure,
                            failure)
                    .withHint(hint);
        }
    }

    private Batch load(Slot slot) {
        try {
            byte[] frame = file.read(slot);
            readBytes.addAndGet(frame.length);
            Paging.noteRead(frame.length);
            return Frame.decode(frame, () -> "a chunk").get(0).batches().get(0);
        } catch (IOException | FreshetException failure) {
            throw new FreshetException(
                            ErrorCode.DAMAGED_DATA,
                            "rows on local disk in " + folder + " cannot be read back: " + failure.getMessage(),
                            failure)
                    .withHint("Check the disk and restart this process. The store has all that the disk had.");
        }
    }

    private void release(Slot slot, long summary) {
        cache.invalidate(slot);
        summaryBytes.addAndGet(-summary);
        eviction.setMaximum(cacheCapacity());
        try {
            file.release(slot);
        } catch (IOException failure) {
            LOG.warn("Cannot shorten the spill file in {}: {}", folder, failure.toString());
        }
    }

    private final class DiskPage implements Page {
        private final Slot slot;

        DiskPage(Slot slot) {
            this.slot = slot;
        }

        @Override
        public Batch read() {
            try {
                Batch cached = cache.getIfPresent(slot);
                return cached == null ? fetch() : cached;
            } finally {
                Reference.reachabilityFence(this);
            }
        }

        private Batch fetch() {
            Batch rows = cache.get(slot, DiskPager.this::load);
            try {
                makeRoom(0);
            } catch (FreshetException full) {
                // A full disk fails no read.
                cache.invalidate(slot);
            }
            return rows;
        }
    }
}
