/**
 * Gives a query its meaning, by PostgreSQL's rules: looks names up, finds types, and builds a plan that follows the
 * text clause by clause. Every refusal has its position.
 */
@NullMarked
package dev.freshet.sql.bind;

import org.jspecify.annotations.NullMarked;
