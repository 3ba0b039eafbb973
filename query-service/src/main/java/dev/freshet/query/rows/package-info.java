/** Turns the parameters of the rows and changes routes into a query, and rows into JSON. */
@NullMarked
package dev.freshet.query.rows;

import org.jspecify.annotations.NullMarked;
