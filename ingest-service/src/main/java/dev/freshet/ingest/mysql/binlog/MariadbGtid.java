package dev.freshet.ingest.mysql.binlog;

import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import java.io.IOException;

/**
 * What MariaDB says of the group of events that follows.
 *
 * @param transaction whether it is a transaction, rather than one statement
 * @param tentative whether it is the start or the undoing of an ALTER that is logged in two phases
 */
public record MariadbGtid(boolean transaction, boolean tentative) {
    private static final int STANDALONE = 1;
    private static final int HAS_COMMIT_ID = 2;
    private static final int PREPARED_XA = 64;
    private static final int COMPLETED_XA = 128;
    private static final int START_OR_ROLLBACK_ALTER = 2 | 8;

    public static MariadbGtid of(Event event) throws IOException {
        ByteArrayInputStream in = event.body();
        // The sequence number and the domain.
        in.skipNBytes(12);
        int flags = in.read();
        in.skipNBytes((flags & HAS_COMMIT_ID) == 0 ? 0 : Long.BYTES);
        int extraFlags = (flags & (PREPARED_XA | COMPLETED_XA)) == 0 && in.available() > 0 ? in.read() : 0;
        return new MariadbGtid((flags & (STANDALONE | COMPLETED_XA)) == 0, (extraFlags & START_OR_ROLLBACK_ALTER) != 0);
    }
}
