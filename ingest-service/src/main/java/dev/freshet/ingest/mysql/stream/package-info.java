/**
 * From binlog events to the change log. A transaction is spooled until its outcome is known, and only then decoded. All
 * of it runs on the engine's thread, to which other threads leave requests.
 */
@NullMarked
package dev.freshet.ingest.mysql.stream;

import org.jspecify.annotations.NullMarked;
