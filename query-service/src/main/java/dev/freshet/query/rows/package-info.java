/** Turns the rows route's parameters into a query. */
@NullMarked
package dev.freshet.query.rows;

import org.jspecify.annotations.NullMarked;
