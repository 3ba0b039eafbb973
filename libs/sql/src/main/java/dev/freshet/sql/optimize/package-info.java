/**
 * Rewrites a plan into one that gives the same rows with less work.
 *
 * <p>Until {@code ExtractJoinKeys}, no join has keys, and an inner join's conditions are in a filter above it. A rewrite
 * may spare an expression some rows, but never shows one that can fail a row that it would not have met. The exception is
 * a join's key, which is computed for every row of its side, as in PostgreSQL.
 */
@NullMarked
package dev.freshet.sql.optimize;

import org.jspecify.annotations.NullMarked;
