/**
 * Connections to a PostgreSQL upstream, all with the same display settings so that a value has one text. Catalog work
 * and {@code COPY} go through pgjdbc on threads of their own; the stream and markers go through R2DBC.
 */
@NullMarked
package dev.freshet.ingest.postgres.connection;

import org.jspecify.annotations.NullMarked;
