/**
 * Snapshots by {@code COPY}. A temporary slot exports a snapshot together with the WAL position that it stands for, and
 * is dropped as soon as the reading transaction has adopted it. A large table is cut into ranges of blocks, which
 * a few connections read under that one snapshot. Nothing upstream outlives the connections.
 */
@NullMarked
package dev.freshet.ingest.postgres.snapshot;

import org.jspecify.annotations.NullMarked;
