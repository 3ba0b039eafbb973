/**
 * The owner of a source: it follows the change log, and commits all the source's collections together with the cursor.
 *
 * <p>Three stages overlap, each a bounded distance ahead of the next: reading the log, computing, and committing. A
 * commit ends on a transaction boundary and holds all that was waiting, up to a budget.
 *
 * <p>What takes time in proportion to a table runs beside the stream. A new mirror is loaded from its snapshot and caught
 * up from the log; a subsource that is new or has lost its mirror is refilled from a mirror as it was at one boundary, plus
 * the changes since.
 *
 * <p>All changes gather in a draft. While a subsource that readers take to be current has no sound mirror, the source is
 * held: no step is taken, and the draft grows until one commit can show all repairs with all that happened meanwhile.
 *
 * <p>Memory runs ahead of the store, so there is one recovery for every failure: forget it all, read the mirrors back from
 * their collections, and go on from the stored cursor.
 */
@NullMarked
package dev.freshet.transform.source;

import org.jspecify.annotations.NullMarked;
