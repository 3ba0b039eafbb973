/**
 * Joins. A side is looked up in the arrangement that its relation already has, or else in a copy that the join keeps.
 */
@NullMarked
package dev.freshet.dataflow.join;

import org.jspecify.annotations.NullMarked;
