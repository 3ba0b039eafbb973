/**
 * Gives a query its meaning, by PostgreSQL's rules: looks names up, finds types, and builds a plan that follows the
 * text clause by clause. Every refusal has its position.
 *
 * <p>A term is bound over its query's input row. A name of a query further out is captured by each {@code Closure} on the
 * way in. Aggregates, window functions and set-returning functions first become {@code Deferred} columns, which {@code
 * Stages} then computes in SQL's order. No plan below a read's top level sorts: an order travels beside the plan, for
 * whatever needs it.
 */
@NullMarked
package dev.freshet.sql.bind;

import org.jspecify.annotations.NullMarked;
