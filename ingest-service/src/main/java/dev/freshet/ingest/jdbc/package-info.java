/** Blocking JDBC connections, each kept off the event loops on a thread of its own. */
@NullMarked
package dev.freshet.ingest.jdbc;

import org.jspecify.annotations.NullMarked;
