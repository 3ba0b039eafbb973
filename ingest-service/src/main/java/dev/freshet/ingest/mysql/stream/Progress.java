package dev.freshet.ingest.mysql.stream;

import dev.freshet.ingest.mysql.binlog.Event;
import dev.freshet.ingest.mysql.connection.BinlogPosition;
import dev.freshet.ingest.upstream.StreamGap;
import dev.freshet.store.source.Boundary;
import dev.freshet.store.source.LogWriter;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** How far a stream has come, and whether its binlog is the one that was read before. */
final class Progress {
    private static final long MICROS_PER_SECOND = 1_000_000;

    private final BinlogPosition origin;
    private String file;
    private long fileDigest;
    private long offset;
    private boolean opened;
    private long position;
    private long micros;

    /** What an earlier session stored last, until the stream has come to it again. */
    private LogWriter.@Nullable Resume awaited;

    /** Goes on from a stored boundary, or else from the binlog's end. */
    Progress(BinlogPosition end, LogWriter.@Nullable Resume stored) {
        awaited = stored;
        position = end.packed();
        if (stored != null) {
            if (position < stored.boundary().position()) {
                throw replaced();
            }
            long prepared = ResumeState.parse(stored.state()).oldestPrepared();
            position = prepared == 0 ? stored.boundary().position() : prepared;
            micros = stored.boundary().upstreamTime();
        }
        origin = BinlogPosition.unpack(end.file(), position);
        file = origin.file();
    }

    /** Where to ask the server to begin. */
    BinlogPosition origin() {
        return origin;
    }

    /** The last position between transactions. */
    long position() {
        return position;
    }

    long fileDigest() {
        return fileDigest;
    }

    /** Whether what comes now is new. Before that, the stream only finds the prepared transactions again. */
    boolean isLive() {
        return opened && awaited == null;
    }

    Boundary boundary() {
        return new Boundary(position, micros);
    }

    /** Takes note of any event, and returns the position at which it ends: 0 if that is no place to go on from. */
    long locate(Event event) throws IOException {
        if (event.kind() == Event.Kind.HEARTBEAT) {
            return 0;
        }
        if (event.kind() == Event.Kind.ROTATE) {
            file = event.nextFile();
            offset = 0;
            return 0;
        }
        if (event.kind() == Event.Kind.FORMAT) {
            fileDigest = event.digest();
            if (!opened) {
                opened = true;
                reach(position, 0);
                return 0;
            }
        }
        if (event.end() == 0) {
            return 0;
        }
        if (event.end() < offset) {
            throw new StreamGap("the binlog file " + file + " has grown past 4 GB");
        }
        offset = event.end();
        return new BinlogPosition(file, offset).packed();
    }

    /** Moves to a position between transactions, where the server's clock had at least a time. */
    void reach(long reached, long reachedMicros) {
        position = reached;
        micros = Math.max(micros, reachedMicros);
        if (awaited != null && reached >= awaited.boundary().position()) {
            if (reached > awaited.boundary().position()
                    || fileDigest != ResumeState.parse(awaited.state()).fileDigest()) {
                throw replaced();
            }
            awaited = null;
        }
    }

    void pass(Event event, long end) {
        reach(end, event.seconds() * MICROS_PER_SECOND);
    }

    private static StreamGap replaced() {
        return new StreamGap(
                "the binlog is not the one that Freshet read: it was reset, or the server was restored or replaced");
    }
}
