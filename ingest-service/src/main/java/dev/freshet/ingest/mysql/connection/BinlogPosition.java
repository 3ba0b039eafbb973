package dev.freshet.ingest.mysql.connection;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.util.Locale;

/** A place in a server's binlog, whose files have names such as {@code binlog.000042}. */
public record BinlogPosition(String file, long offset) {
    /** As wide as an offset is in an event's header. */
    private static final int OFFSET_BITS = 32;

    private static final long LAST_OFFSET = (1L << OFFSET_BITS) - 1;

    /** The position that {@link #packed()} gave, in the binlog that has a file of this name. */
    public static BinlogPosition unpack(String anyFile, long packed) {
        String stem = anyFile.substring(0, anyFile.lastIndexOf('.'));
        return new BinlogPosition(
                String.format(Locale.ROOT, "%s.%06d", stem, packed >>> OFFSET_BITS), packed & LAST_OFFSET);
    }

    /** The file's number and the offset, as one number that grows along the binlog. */
    public long packed() {
        if (offset > LAST_OFFSET) {
            throw new FreshetException(ErrorCode.UPSTREAM_CONFIGURATION, "the binlog file " + file + " is over 4 GB")
                    .withHint("Run FLUSH BINARY LOGS upstream, and keep transactions under 3 GB.");
        }
        return Long.parseLong(file.substring(file.lastIndexOf('.') + 1)) << OFFSET_BITS | offset;
    }

    @Override
    public String toString() {
        return file + ":" + offset;
    }
}
