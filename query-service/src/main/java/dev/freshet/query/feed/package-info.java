/**
 * Change feeds. A {@code Cursor} moves through the times of one name, and gives each time's consolidated change. One that
 * has caught up becomes its topic's {@code Broadcast}, which encodes each change once and keeps the last few. A {@code
 * Subscriber} has one write under way at most. It takes from the broadcast while that reaches back to its position, and
 * otherwise moves a cursor of its own, so it never has a queue and nobody waits for it. Nothing here is durable: a time
 * is all that a client needs to resume, on any replica.
 */
@NullMarked
package dev.freshet.query.feed;

import org.jspecify.annotations.NullMarked;
