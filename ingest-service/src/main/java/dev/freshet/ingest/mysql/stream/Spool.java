package dev.freshet.ingest.mysql.stream;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.ingest.mysql.binlog.Event;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The events of one transaction, in memory while they are few and then in a temporary file. */
final class Spool implements Closeable {
    private static final long MEMORY_BYTES = 4 << 20;

    /** Takes events. */
    interface Reader {
        void read(Event event) throws IOException, InterruptedException;
    }

    private final long start;
    private final List<Event> recent = new ArrayList<>();
    private @Nullable FileChannel file;
    private long fileBytes;
    private long memoryBytes;

    /** @param start the position at which the transaction begins */
    Spool(long start) {
        this.start = start;
    }

    long start() {
        return start;
    }

    long size() {
        return fileBytes + memoryBytes;
    }

    long memoryBytes() {
        return memoryBytes;
    }

    void add(Event event) throws IOException {
        if (memoryBytes > MEMORY_BYTES) {
            spill();
        }
        recent.add(event);
        memoryBytes += event.size();
    }

    /** Goes back to an earlier {@link #size()}. */
    void truncate(long size) throws IOException {
        while (size() > size && !recent.isEmpty()) {
            memoryBytes -= recent.remove(recent.size() - 1).size();
        }
        if (file != null && size < fileBytes) {
            file.truncate(size);
            fileBytes = size;
        }
    }

    void spill() throws IOException {
        try {
            if (file == null) {
                file = FileChannel.open(
                        Files.createTempFile("freshet-transaction", null), READ, WRITE, DELETE_ON_CLOSE);
            }
            OutputStream out = new BufferedOutputStream(Channels.newOutputStream(file));
            for (Event event : recent) {
                out.write(event.encode());
            }
            out.flush();
        } catch (IOException e) {
            throw new FreshetException(ErrorCode.INTERNAL, "cannot keep a large transaction in a temporary file: " + e)
                    .withHint("Make room in " + System.getProperty("java.io.tmpdir") + ".");
        }
        recent.clear();
        fileBytes += memoryBytes;
        memoryBytes = 0;
    }

    /** Reads all the events in order. None may be added afterwards. */
    void replay(Reader reader) throws IOException, InterruptedException {
        if (file != null) {
            BufferedInputStream in = new BufferedInputStream(Channels.newInputStream(file.position(0)));
            while (Event.comesNextIn(in)) {
                reader.read(Event.read(in, 0));
            }
        }
        for (Event event : recent) {
            reader.read(event);
        }
    }

    @Override
    public void close() throws IOException {
        if (file != null) {
            file.close();
        }
    }
}
