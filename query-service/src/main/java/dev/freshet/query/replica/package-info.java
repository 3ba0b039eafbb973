/** This process's copy of each relation that it has been asked for. A replica holds the present and the last few
 * versions; anything older is the present minus the later changes, read from the store. So memory follows the live rows,
 * however long the history. Nothing here is durable, and all of it is loaded again after a restart. */
@NullMarked
package dev.freshet.query.replica;

import org.jspecify.annotations.NullMarked;
