/**
 * Follows Kafka topics. A topic has no order with others, so a position only counts the boundaries, and the offsets that
 * it stands for are stored with it. Nothing is written to the cluster, and no consumer group is used.
 *
 * <p>The stream joins a topic at its end. A snapshot is the topic's history, from its oldest record up to the offsets of
 * a stored boundary, read by another consumer. So each record is in the snapshot or in the log after it, and never both.
 *
 * <p>A mirror that has missed records is <i>halted</i>, not stale: a resync would remove the rows whose records are gone,
 * and only the user may ask for that.
 */
@NullMarked
package dev.freshet.ingest.kafka;

import org.jspecify.annotations.NullMarked;
