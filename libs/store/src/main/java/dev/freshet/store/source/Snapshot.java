package dev.freshet.store.source;

import java.util.OptionalLong;
import java.util.UUID;

/**
 * A copy of a table from which its mirror has not started yet.
 *
 * @param afterSequence the log is kept after this entry
 * @param position set once it is finished: it holds exactly the transactions that committed before this position
 * @param estimatedRows upstream's guess at the table's size
 */
public record Snapshot(
        UUID id,
        long mirrorId,
        long afterSequence,
        OptionalLong position,
        long pieceCount,
        long loadedRows,
        long estimatedRows) {}
