package dev.freshet.ingest.mysql.binlog;

import com.github.luben.zstd.ZstdInputStream;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.InflaterInputStream;

/** MariaDB compresses the end of an event, and MySQL all the events of a transaction. */
public final class Compression {
    private static final int END_OF_FIELDS = 0;
    private static final int ALGORITHM_FIELD = 2;
    private static final int ZSTD = 0;

    private Compression() {}

    /** The events within a payload, which have no checksums. They are expanded as they are read. */
    public static BufferedInputStream open(Event payload) throws IOException {
        ByteArrayInputStream in = payload.body();
        boolean compressed = true;
        for (int field = in.readPackedInteger(); field != END_OF_FIELDS; field = in.readPackedInteger()) {
            byte[] value = in.read(in.readPackedInteger());
            if (field == ALGORITHM_FIELD) {
                compressed = value[0] == ZSTD;
            }
        }
        InputStream rest = new java.io.ByteArrayInputStream(in.read(in.available()));
        return new BufferedInputStream(compressed ? new ZstdInputStream(rest) : rest);
    }

    /** What is left of an event's body. */
    static byte[] rest(ByteArrayInputStream in, boolean compressed) throws IOException {
        if (!compressed) {
            return in.read(in.available());
        }
        // The plain length, after the count of its bytes.
        in.skipNBytes(in.read() & 7);
        try (InputStream plain = new InflaterInputStream(new java.io.ByteArrayInputStream(rest(in, false)))) {
            return plain.readAllBytes();
        }
    }
}
