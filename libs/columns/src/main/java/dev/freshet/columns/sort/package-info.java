/**
 * Sorted, consolidated multisets of rows, and the sorting and merging that make them.
 *
 * <p>There are two equalities. Keys compare as SQL does, so {@code 1.0} and {@code 1.00} lie together; rows consolidate
 * only when they are identical, so each keeps its spelling.
 */
@NullMarked
package dev.freshet.columns.sort;

import org.jspecify.annotations.NullMarked;
