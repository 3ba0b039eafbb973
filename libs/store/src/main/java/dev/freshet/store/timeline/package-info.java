/**
 * The one clock, and how far each collection and change log has come on it.
 *
 * <p>A commit takes the next time and holds the clock's row until it is durable, so a reader that sees the clock at T
 * sees every commit up to T. A started mirror or subsource is therefore complete up to the clock. A view is complete up
 * to the upper that its owner stored, and beyond that for as long as its inputs are complete and did not change, so an
 * idle view costs no writes. No frontier ever goes back.
 */
@NullMarked
package dev.freshet.store.timeline;

import org.jspecify.annotations.NullMarked;
