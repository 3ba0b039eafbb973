/**
 * Values as PostgreSQL text. A mirror finds rows by their text, so a value must get the same bytes from a binlog cell as
 * from a snapshot. Each type has one form that reads both, and the server is left as little formatting as possible.
 */
@NullMarked
package dev.freshet.ingest.mysql.value;

import org.jspecify.annotations.NullMarked;
