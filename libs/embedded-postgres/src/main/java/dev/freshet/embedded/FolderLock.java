package dev.freshet.embedded;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The sole use of a folder, until it is closed or the process ends. */
final class FolderLock implements Closeable {
    /** Closing any channel on a file drops the whole process's lock on it, so a second one must not be opened. */
    private static final Set<Path> held = ConcurrentHashMap.newKeySet();

    private final Path folder;
    private final FileChannel channel;

    private FolderLock(Path folder, FileChannel channel) {
        this.folder = folder;
        this.channel = channel;
    }

    /** The path must be a real one, with no links in it. */
    static FolderLock acquire(Path folder) throws IOException {
        if (!held.add(folder)) {
            throw taken(folder);
        }
        FileChannel channel = null;
        try {
            channel = FileChannel.open(folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (channel.tryLock() == null) {
                throw taken(folder);
            }
            return new FolderLock(folder, channel);
        } catch (IOException | RuntimeException e) {
            if (channel != null) {
                channel.close();
            }
            held.remove(folder);
            throw e;
        }
    }

    @Override
    public void close() throws IOException {
        try {
            channel.close();
        } finally {
            held.remove(folder);
        }
    }

    private static EmbeddedPostgresException taken(Path folder) {
        return new EmbeddedPostgresException(
                "Another server is already using " + folder + "; stop it, or choose another data folder.");
    }
}
