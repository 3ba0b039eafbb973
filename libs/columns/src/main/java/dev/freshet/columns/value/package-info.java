/** The values that are more than a number or a string, and the limits of each: calendar, numeric, array, JSON. */
@NullMarked
package dev.freshet.columns.value;

import org.jspecify.annotations.NullMarked;
