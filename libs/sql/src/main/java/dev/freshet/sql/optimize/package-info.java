/**
 * Rewrites a plan into one that gives the same rows with less work. As in PostgreSQL, a rewrite may change which rows an
 * expression is computed for, and so whether a row that the query does not return makes it fail.
 */
@NullMarked
package dev.freshet.sql.optimize;

import org.jspecify.annotations.NullMarked;
