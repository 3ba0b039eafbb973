/**
 * Mirrors in memory, and how ordered operations become a change to one.
 *
 * <p>A mirror is a trace of upstream's text, sorted by its key. A batch of operations is sorted by that key too, so one
 * forward pass finds every old row, and its cost follows the batch and not the table. An operation that the mirror
 * contradicts is a {@link dev.freshet.transform.mirror.DivergenceException}, never a guess.
 */
@NullMarked
package dev.freshet.transform.mirror;

import org.jspecify.annotations.NullMarked;
