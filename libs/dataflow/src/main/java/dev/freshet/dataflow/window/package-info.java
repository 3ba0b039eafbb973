/**
 * Window functions.
 *
 * <p>A view keeps an entry for each copy of each row, in the window's order, with its results and with what each function
 * carries past it: its position, say, or the sum of the rows before. So any stretch of a partition can be computed alone,
 * from what its first and last entries carry. A change is repaired by computing a short stretch around it, and longer ones
 * until the entries at both ends turn out to be unaffected. The work is then within a constant factor of the entries whose
 * frames or carried values the change reaches.
 *
 * <p>A read, and a view's first step, compute stretches of whole partitions in the same way.
 */
@NullMarked
package dev.freshet.dataflow.window;

import org.jspecify.annotations.NullMarked;
