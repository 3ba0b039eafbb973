package dev.freshet.ingest.postgres.snapshot;

import dev.freshet.columns.sort.Chunk;
import dev.freshet.columns.vector.Batch;
import dev.freshet.ingest.postgres.connection.Link;
import dev.freshet.ingest.postgres.connection.Sql;
import dev.freshet.ingest.postgres.table.FollowedTable;
import dev.freshet.model.catalog.Mirror;
import java.sql.SQLException;
import java.util.Queue;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyOut;
import reactor.core.publisher.Flux;

/** One connection's share of a table: it takes ranges from a common queue until none is left. */
final class RangeReader {

    private final Mirror mirror;
    private final String columns;
    private final Queue<Range> ranges;
    private @Nullable CopyOut copy;
    private long memberOid;
    private @Nullable Batch last;

    private RangeReader(FollowedTable table, Queue<Range> ranges) {
        this.mirror = table.mirror();
        this.columns = table.shape().columnNames(mirror.table()).stream()
                .map(Sql::quote)
                .collect(Collectors.joining(", "));
        this.ranges = ranges;
    }

    /** Reads at most one batch ahead of demand, on a link that has the snapshot and the table's locks. */
    static Flux<Batch> rows(Link link, FollowedTable table, Queue<Range> ranges) {
        return link.call(new RangeReader(table, ranges)::read).repeat().takeWhile(batch -> !batch.isEmpty());
    }

    /** The next rows of one range, as many as a chunk holds, so that transform can keep them as they are. None at the end. */
    private Batch read(Sql sql) throws SQLException {
        CopyParser parser = new CopyParser(mirror, last);
        long bytes = 0;
        int rows = 0;
        while (rows < Batch.TARGET_ROWS && bytes < Chunk.TARGET_BYTES * 3 / 4 && (copy != null || rows == 0)) {
            if (copy == null) {
                Range range = ranges.poll();
                if (range == null) {
                    break;
                }
                memberOid = range.member().oid();
                copy = sql.copyOut(range.copy(columns));
            }
            byte[] line = copy.readFromCopy();
            if (line == null) {
                copy = null;
            } else {
                parser.parse(line, memberOid);
                bytes += line.length;
                rows++;
            }
        }
        last = parser.build();
        return last;
    }
}
