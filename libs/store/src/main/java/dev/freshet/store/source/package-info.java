/**
 * What ingest hands to transform: each source's change log, the snapshots of its tables, and their status.
 *
 * <p>The log is ordered operations. An entry that ends on an upstream transaction's boundary is stored together with the
 * position reached, so ingest resumes exactly after it. Entries after the last boundary are pieces of a large
 * transaction: no reader sees them, and the next writer discards them. Transform's commit moves the cursor and trims the
 * log up to it, except for what a snapshot still needs.
 *
 * <p>A snapshot is registered before its position is chosen, which holds the log from there. Transform loads a finished
 * one, applies the mirror's operations at or past the snapshot's position, and starts the mirror in a commit that
 * deletes the snapshot. One that a crash leaves unfinished is replaced.
 */
@NullMarked
package dev.freshet.store.source;

import org.jspecify.annotations.NullMarked;
