/**
 * What the upstream's catalog says of a table, whether it can be followed, and whether it still is what we began with.
 *
 * <p>The stream names columns but does not number them, and names change. Columns are sent in the order of their
 * numbers, new ones get higher numbers, and a dropped one never returns. So if the columns up to the last followed one
 * are the same now as when the table was pinned, every change sent in between has them at the same places. A pin
 * records that, and the other things whose change the stream would hide.
 */
@NullMarked
package dev.freshet.ingest.postgres.table;

import org.jspecify.annotations.NullMarked;
