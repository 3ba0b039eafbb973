/** What the server and its tables are today, and whether the binlog tells all that happens to them. */
@NullMarked
package dev.freshet.ingest.mysql.table;

import org.jspecify.annotations.NullMarked;
