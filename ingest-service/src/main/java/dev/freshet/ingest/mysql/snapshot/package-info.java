/**
 * Copies of tables, each from a read view of its own whose binlog position is known. No lock outlasts the pinning of that
 * position, and none is global.
 */
@NullMarked
package dev.freshet.ingest.mysql.snapshot;

import org.jspecify.annotations.NullMarked;
