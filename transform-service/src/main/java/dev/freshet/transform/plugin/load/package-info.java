/**
 * Finds plugins, and stands between their API and columns.
 *
 * <p>A jar is read whole into memory, so what is loaded never depends on a file that can change. A plugin's code runs
 * only on threads that may be abandoned, and whatever it throws becomes a message.
 */
@NullMarked
package dev.freshet.transform.plugin.load;

import org.jspecify.annotations.NullMarked;
