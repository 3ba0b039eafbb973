/**
 * The first rows of each group.
 *
 * <p>A view keeps all its input in order and, for each group, a mark on the row at which the count runs out. A change
 * moves the mark by as many rows as it adds or removes before it, so its cost depends on neither the group's size nor the
 * count. An offset is a second cut, whose rows are subtracted.
 */
@NullMarked
package dev.freshet.dataflow.topk;

import org.jspecify.annotations.NullMarked;
