package dev.freshet.ingest.postgres.snapshot;

import dev.freshet.ingest.postgres.connection.Sql;
import dev.freshet.ingest.postgres.table.RelationShape;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * Some consecutive blocks of one member.
 *
 * @param last whether it also takes in all later blocks
 */
record Range(RelationShape member, long firstBlock, long blocks, boolean last) {
    /** 16 MB with the usual size of a block. */
    static final long BLOCKS = 2048;

    /** Other access methods may have no scan by block, and would read everything for each range. */
    private static final String SIZE = """
            SELECT CASE WHEN amname = 'heap' THEN pg_relation_size(c.oid) / current_setting('block_size')::int ELSE 0 END
            FROM pg_class c JOIN pg_am a ON a.oid = relam WHERE c.oid = ?::oid""";

    /** Ranges that hold each row of these locked members once. */
    static List<Range> covering(Sql sql, List<RelationShape> members) throws SQLException {
        List<Range> ranges = new ArrayList<>();
        for (RelationShape member : members) {
            long size = sql.number(SIZE, member.oid());
            long first = 0;
            for (; first + BLOCKS < size; first += BLOCKS) {
                ranges.add(new Range(member, first, BLOCKS, false));
            }
            ranges.add(new Range(member, first, size - first, true));
        }
        return ranges;
    }

    /** The plain form of {@code COPY} has no condition, and refuses generated columns. */
    String copy(String columns) {
        String from = firstBlock == 0 ? "true" : "ctid >= '(" + firstBlock + ",0)'";
        String to = last ? "true" : "ctid < '(" + (firstBlock + blocks) + ",0)'";
        return "COPY (SELECT " + columns + " FROM ONLY " + member.sqlName() + " WHERE " + from + " AND " + to
                + ") TO STDOUT";
    }
}
