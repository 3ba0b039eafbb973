/**
 * Snapshots by {@code COPY}. A temporary slot exports a snapshot together with the WAL position that it stands for, and
 * is dropped as soon as the reading transaction has adopted it. Nothing upstream outlives the connections.
 */
@NullMarked
package dev.freshet.ingest.postgres.snapshot;

import org.jspecify.annotations.NullMarked;
