/**
 * Turns subqueries and lateral joins into joins, the innermost first, so that each step sees one level of arguments.
 *
 * <p>Every form of subquery comes down to a dependent join: of each row with what a plan gives for that row's arguments.
 * The general way to remove one is a {@code Domain}: the plan is run for all the distinct arguments at once, and joined
 * back. Most plans need none, because their use of the arguments can be {@code Lifted} into a join's condition.
 */
@NullMarked
package dev.freshet.sql.decorrelate;

import org.jspecify.annotations.NullMarked;
