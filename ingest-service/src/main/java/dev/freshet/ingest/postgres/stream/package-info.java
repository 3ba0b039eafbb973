/**
 * The logical replication stream, in version 1 of {@code pgoutput}: whole committed transactions in commit order, with
 * values as text. All of it runs on the connection's own event loop, so nothing here is locked.
 */
@NullMarked
package dev.freshet.ingest.postgres.stream;

import org.jspecify.annotations.NullMarked;
