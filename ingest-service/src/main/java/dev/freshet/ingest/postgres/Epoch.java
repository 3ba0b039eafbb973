package dev.freshet.ingest.postgres;

import dev.freshet.ingest.postgres.connection.Address;
import dev.freshet.ingest.postgres.connection.Sql;
import dev.freshet.ingest.postgres.table.ShapeReader;
import dev.freshet.ingest.upstream.StreamGap;
import java.sql.SQLException;

/**
 * What must stay the same upstream for a stream to have no gap. When any of it changes, PostgreSQL would stream on, or
 * let us make a new slot, without a word of the changes that are missing.
 *
 * @param origin the cluster and the database
 * @param timeline a recovery from a backup or a promotion begins another
 * @param publication the version of the publication's own row, which holds its options; empty if there is none
 */
record Epoch(String origin, long timeline, String publication) {
    /** The control file learns of a new timeline only at a checkpoint; the WAL file's name has it at once. */
    private static final String TIMELINE = "SELECT left(pg_walfile_name(pg_current_wal_lsn()), 8)";

    private static final String PUBLICATION =
            "SELECT coalesce(max(oid || '/' || xmin), '') FROM pg_publication WHERE pubname = ?";

    static Epoch read(Sql sql, String publicationName) throws SQLException {
        return new Epoch(
                ShapeReader.origin(sql),
                Long.parseLong(sql.strings(TIMELINE).get(0), 16),
                sql.strings(PUBLICATION, publicationName).get(0));
    }

    /** Throws {@link StreamGap} unless the upstream is still in this epoch. */
    void check(Sql sql, Address address, String publicationName) throws SQLException {
        Epoch now = read(sql, publicationName);
        if (!origin.equals(now.origin)) {
            throw new StreamGap(address + " is now another database or cluster");
        }
        if (timeline != now.timeline) {
            throw new StreamGap(
                    address + " was restored or failed over, from timeline " + timeline + " to " + now.timeline);
        }
        if (!publication.equals(now.publication)) {
            throw new StreamGap("the publication " + publicationName
                    + (now.publication.isEmpty() ? " was dropped" : " was altered or replaced"));
        }
    }
}
