/** SQL's equality and order for every type. */
@NullMarked
package dev.freshet.columns.order;

import org.jspecify.annotations.NullMarked;
