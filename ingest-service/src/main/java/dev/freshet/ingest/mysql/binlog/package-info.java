/**
 * A server's binlog as events, read by the embedded Debezium engine. The connector that it runs is ours, around Debezium's
 * binlog client: the stock ones drop the outcome of an XA transaction, and pass over statements,
 * incidents, partial JSON and MariaDB's compressed events. An event is parsed only if it concerns a followed table.
 */
@NullMarked
package dev.freshet.ingest.mysql.binlog;

import org.jspecify.annotations.NullMarked;
