/** Immutable columns over primitive arrays, their builders, and batches of weighted rows. */
@NullMarked
package dev.freshet.columns.vector;

import org.jspecify.annotations.NullMarked;
