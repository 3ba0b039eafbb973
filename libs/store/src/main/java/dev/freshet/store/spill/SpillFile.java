package dev.freshet.store.spill;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One file of byte strings, made at the first write. Its name is removed at once, so it ends with the process, however
 * that ends. It uses no {@code FileChannel}, which the interrupt of one cancelled query would close for all.
 */
final class SpillFile {
    private static final int BLOCK_BYTES = 4096;

    /** The embedded store may share the disk, and must not run out. So a tenth of it stays free, up to this much. */
    private static final long MOST_RESERVED_BYTES = 4L << 30;

    /** Where some bytes lie. No two are equal, so one that has been released is never taken for its successor. */
    static final class Slot {
        private final long start;
        private final int length;

        private Slot(long start, int length) {
            this.start = start;
            this.length = length;
        }
    }

    private final Path folder;
    private final long limitBytes;
    private final FreeSpace space = new FreeSpace();
    private @Nullable RandomAccessFile file;
    private volatile long usedBytes;
    private volatile long capacityBytes;

    SpillFile(Path folder, long limitBytes) {
        this.folder = folder;
        this.limitBytes = limitBytes;
        this.capacityBytes = measure();
    }

    long usedBytes() {
        return usedBytes;
    }

    /** How large it may grow, as of its last write: its limit, or what the disk has room for if that is less. */
    long capacityBytes() {
        return capacityBytes;
    }

    /** Null if there is no room. */
    synchronized @Nullable Slot write(byte[] bytes) throws IOException {
        RandomAccessFile open = open();
        capacityBytes = measure();
        long length = padded(bytes.length);
        if (!space.hasGap(length) && space.end() + length > capacityBytes) {
            return null;
        }
        Slot slot = new Slot(space.take(length), bytes.length);
        usedBytes = usedBytes + length;
        try {
            open.seek(slot.start);
            open.write(bytes);
        } catch (IOException failure) {
            release(slot);
            throw failure;
        }
        return slot;
    }

    byte[] read(Slot slot) throws IOException {
        byte[] bytes = new byte[slot.length];
        synchronized (this) {
            RandomAccessFile open = Objects.requireNonNull(file);
            open.seek(slot.start);
            open.readFully(bytes);
        }
        return bytes;
    }

    synchronized void release(Slot slot) throws IOException {
        long end = space.end();
        space.release(slot.start, padded(slot.length));
        usedBytes = usedBytes - padded(slot.length);
        if (space.end() < end) {
            open().setLength(space.end());
        }
    }

    private long measure() {
        // The folder may be yet to be made, or have been deleted.
        File disk = folder.toAbsolutePath().toFile();
        while (!disk.exists() && disk.getParentFile() != null) {
            disk = disk.getParentFile();
        }
        long reserved = Math.min(MOST_RESERVED_BYTES, disk.getTotalSpace() / 10);
        return Math.min(limitBytes, space.end() + Math.max(0, disk.getUsableSpace() - reserved));
    }

    private RandomAccessFile open() throws IOException {
        if (file == null) {
            Path path = Files.createTempFile(Files.createDirectories(folder), "freshet-", ".spill");
            try {
                file = new RandomAccessFile(path.toFile(), "rw");
            } finally {
                Files.delete(path);
            }
        }
        return file;
    }

    private static long padded(long length) {
        return (length + BLOCK_BYTES - 1) / BLOCK_BYTES * BLOCK_BYTES;
    }
}
