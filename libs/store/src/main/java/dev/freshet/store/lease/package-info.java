/**
 * One writer for each resource. Safety rests on the epoch alone: every write locks the lease's row by its epoch, and a
 * takeover changes the epoch, so it waits for the writes in flight and refuses all later ones. Expiry, and the advisory
 * lock that ends with a holder's connection, only decide when a takeover is allowed.
 */
@NullMarked
package dev.freshet.store.lease;

import org.jspecify.annotations.NullMarked;
