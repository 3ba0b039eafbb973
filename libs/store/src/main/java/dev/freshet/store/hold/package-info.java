/**
 * The holds of running readers. A process keeps them in memory, where they cost nothing to open, move and close, and
 * stores only the least time for each collection and kind of reader. Those rows count while the process's session lives
 * and it renews them, so a crash lets go of everything.
 */
@NullMarked
package dev.freshet.store.hold;

import org.jspecify.annotations.NullMarked;
