package dev.freshet.ingest.postgres.stream;

import dev.freshet.ingest.postgres.stream.Router.Route;
import dev.freshet.ingest.postgres.table.Commits;
import dev.freshet.ingest.postgres.table.FollowedTables;
import dev.freshet.ingest.upstream.Changes;
import dev.freshet.ingest.upstream.OperationBuffer;
import dev.freshet.ingest.upstream.StreamGap;
import dev.freshet.store.source.Boundary;
import dev.freshet.store.source.Operations;
import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/** Turns messages into operations, and collects them until they are taken. */
final class PgOutputDecoder {
    private static final long MICROS_FROM_1970_TO_2000 = 946_684_800_000_000L;
    private static final long BACKLOG_BYTES = 64 << 10;
    private static final long BACKLOG_MICROS = 2_000_000;
    private static final long LATE_MICROS = 15_000;

    private final Router router;
    private final Commits commits;
    private final Message message = new Message();
    private final Tuple oldRow = new Tuple();
    private final Tuple newRow = new Tuple();
    private long collectedBytes;
    private long commitPosition;
    private boolean atBoundary;
    private long boundaryPosition;
    private long boundaryMicros;
    private long sentMicros;

    /** The last boundary that an earlier session stored, until the stream has come to it again. */
    private @Nullable Boundary awaited;

    PgOutputDecoder(FollowedTables tables, @Nullable Boundary stored) {
        awaited = stored;
        commits = tables.commits();
        router = new Router(tables);
    }

    /** Takes a message, and the server's time when it sent that. */
    void decode(ByteBuf buffer, long sentAt) {
        sentMicros = sentAt + MICROS_FROM_1970_TO_2000;
        message.load(buffer);
        byte kind = message.readByte();
        if (awaited != null && kind != 'R') {
            if (kind == 'C') {
                passCommit(awaited);
            }
            return;
        }
        switch (kind) {
            case 'B' -> begin();
            case 'C' -> commit();
            case 'R' -> router.describe(message);
            case 'I' -> change(Operations.INSERT);
            case 'U' -> change(Operations.UPDATE);
            case 'D' -> change(Operations.DELETE);
            case 'T' -> truncate();
            // Origins, names of types, and messages such as our markers, which matter only for their commits.
            case 'O', 'Y', 'M' -> {}
            default -> throw new IllegalStateException("pgoutput sent the unknown message " + (char) kind);
        }
    }

    /** The rest of an open transaction is already on its way, so it is awaited unless there is no room for it. */
    boolean isReady() {
        return atBoundary || collectedBytes >= OperationBuffer.PIECE_BYTES;
    }

    /** Whether it has much from long ago, so that more is likely on its way and a short wait for it delays little. */
    boolean isInBacklog() {
        return collectedBytes >= BACKLOG_BYTES && System.currentTimeMillis() * 1000 - boundaryMicros > BACKLOG_MICROS;
    }

    /** Whether the server sent the last commit well after it began, as when its disk has stalled. */
    boolean isLate() {
        return atBoundary && sentMicros - boundaryMicros > LATE_MICROS;
    }

    boolean isFull() {
        return collectedBytes >= (atBoundary ? OperationBuffer.FULL_BYTES : OperationBuffer.PIECE_BYTES);
    }

    Changes take() {
        Changes changes =
                new Changes(router.take(), atBoundary ? new Boundary(boundaryPosition, boundaryMicros) : null);
        atBoundary = false;
        collectedBytes = 0;
        return changes;
    }

    private void begin() {
        commitPosition = message.readLong();
        // The time, which comes again with the commit.
        message.skip(Long.BYTES);
        commits.add(message.readInt());
        collectedBytes += Integer.BYTES;
        atBoundary = false;
        router.refresh();
    }

    /** A server whose files were put back writes other transactions at the positions that we have read. */
    private void passCommit(Boundary stored) {
        commit();
        atBoundary = false;
        if (boundaryPosition >= stored.position()) {
            if (!stored.equals(new Boundary(boundaryPosition, boundaryMicros))) {
                throw new StreamGap("the upstream was restored: it lacks the last transaction that Freshet read");
            }
            awaited = null;
        }
    }

    private void commit() {
        // Flags, and the position that came with the beginning.
        message.skip(1 + Long.BYTES);
        boundaryPosition = message.readLong();
        boundaryMicros = message.readLong() + MICROS_FROM_1970_TO_2000;
        atBoundary = true;
    }

    private void change(long operation) {
        int oid = message.readInt();
        Route[] routes = router.routesOf(oid);
        if (routes.length == 0) {
            return;
        }
        boolean hasOldRow = message.readByte() != 'N';
        if (hasOldRow) {
            oldRow.read(message);
        }
        boolean hasNewRow = operation != Operations.DELETE;
        if (hasNewRow) {
            message.skip(hasOldRow ? 1 : 0);
            newRow.read(message);
        }
        long member = Integer.toUnsignedLong(oid);
        for (Route route : routes) {
            if (!router.admits(route, commitPosition)) {
                continue;
            }
            if (hasOldRow) {
                long removal = hasNewRow ? Operations.UPDATE_FROM : Operations.DELETE;
                collectedBytes += route.append(removal, message, oldRow, member, commitPosition);
            }
            if (hasNewRow) {
                collectedBytes += route.append(operation, message, newRow, member, commitPosition);
            }
        }
    }

    private void truncate() {
        int count = message.readInt();
        // CASCADE and RESTART IDENTITY: every table that was emptied is listed anyway.
        message.skip(1);
        for (int index = 0; index < count; index++) {
            int oid = message.readInt();
            for (Route route : router.routesOf(oid)) {
                if (router.admits(route, commitPosition)) {
                    collectedBytes += route.buffer.appendTruncate(Integer.toUnsignedLong(oid), commitPosition);
                }
            }
        }
    }
}
