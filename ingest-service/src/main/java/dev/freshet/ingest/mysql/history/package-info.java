/**
 * The schema history: where the followed columns are in the binlog's rows, and what they are called, as of a position. A
 * statement is followed only if all of it is understood. Any other that touches a table costs that table a resync.
 */
@NullMarked
package dev.freshet.ingest.mysql.history;

import org.jspecify.annotations.NullMarked;
