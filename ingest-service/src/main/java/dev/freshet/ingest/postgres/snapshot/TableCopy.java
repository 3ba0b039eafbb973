package dev.freshet.ingest.postgres.snapshot;

import dev.freshet.columns.vector.Batch;
import dev.freshet.ingest.postgres.connection.Sql;
import dev.freshet.ingest.postgres.table.FollowedTable;
import dev.freshet.ingest.postgres.table.RelationShape;
import dev.freshet.model.catalog.Mirror;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyOut;

/** Reads a table's members one after another, a piece at a time. */
final class TableCopy {
    private static final int PIECE_BYTES = 2 << 20;

    private final Mirror mirror;
    private final String columns;
    private final Iterator<RelationShape> members;
    private @Nullable CopyOut copy;
    private long memberOid;

    TableCopy(FollowedTable table) {
        mirror = table.mirror();
        columns = table.shape().columnNames(mirror.table()).stream()
                .map(Sql::quote)
                .collect(Collectors.joining(", "));
        members = table.shape().members().iterator();
    }

    /** The next rows; none at the end. */
    Batch read(Sql sql) throws SQLException {
        CopyParser parser = new CopyParser(mirror);
        long overheadPerRow = 4L * mirror.memberColumn() + 16;
        long bytes = 0;
        while (bytes < PIECE_BYTES) {
            if (copy == null) {
                if (!members.hasNext()) {
                    break;
                }
                RelationShape member = members.next();
                memberOid = member.oid();
                // The plain form of COPY refuses generated columns.
                copy = sql.copyOut("COPY (SELECT " + columns + " FROM ONLY " + member.sqlName() + ") TO STDOUT");
            }
            byte[] line = copy.readFromCopy();
            if (line == null) {
                copy = null;
            } else {
                parser.parse(line, memberOid);
                bytes += line.length + overheadPerRow;
            }
        }
        return parser.build();
    }
}
