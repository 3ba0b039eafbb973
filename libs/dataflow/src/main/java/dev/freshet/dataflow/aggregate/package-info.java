/**
 * The running state of groups of rows, from which aggregates are read.
 *
 * <p>Counts and sums are exact, so a retraction undoes an insertion and states add up in any order. A group's state is
 * a row, so that it can be kept in a trace: its key, then its counts and sums packed in one binary value, then the
 * value of each min and max. Aggregates that list their rows, or pick from them by rank, have no part in it: their rows
 * are kept in order beside it, and read when the group changes.
 */
@NullMarked
package dev.freshet.dataflow.aggregate;

import org.jspecify.annotations.NullMarked;
