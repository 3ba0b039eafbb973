/**
 * Collections: multisets that change, as immutable batches that each hold the deltas of one or more times.
 *
 * <p>A collection's batches never overlap in time, and its contents at a time are the sum of its deltas up to that time.
 * A reader lists the batches in one statement, so it sees either all of a compaction or none of it. Replaced blobs stay
 * for a grace period; a reader that is slower than that lists the batches again.
 */
@NullMarked
package dev.freshet.store.collection;

import org.jspecify.annotations.NullMarked;
