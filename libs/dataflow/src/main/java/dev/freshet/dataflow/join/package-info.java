/**
 * Joins. A side is looked up in the arrangement that its relation already has, or else in a copy that the join keeps.
 *
 * <p>The pairs change by the left's changes with the right as it was, plus the right's changes with the left as it now
 * is. A delta join applies that rule at every level of a tree of inner joins, and finds the rows of a side that is
 * itself a join by looking them up in one relation after another, so it keeps nothing.
 *
 * <p>The other kinds also ask which rows have a partner. A view keeps counts for that: by key if keys alone decide,
 * and by row if a condition does. A read looks for a first match.
 *
 * <p>A view counts an error when the row or pair that causes it comes or goes as a change. Lookups, which meet the same
 * rows again, drop them in silence.
 */
@NullMarked
package dev.freshet.dataflow.join;

import org.jspecify.annotations.NullMarked;
