/**
 * What EXPLAIN shows: a circuit as an indented tree, in the names of the query. It is for people, and may change.
 */
@NullMarked
package dev.freshet.sql.explain;

import org.jspecify.annotations.NullMarked;
