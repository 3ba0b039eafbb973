/**
 * Follows MySQL 8 and MariaDB 10.11 through the binlog. Nothing is made or written upstream. A table is known by its name,
 * and a position is a binlog file's number and an offset in it.
 */
@NullMarked
package dev.freshet.ingest.mysql;

import org.jspecify.annotations.NullMarked;
